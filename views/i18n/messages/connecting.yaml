reason.test_passed: {en: "It works: the system let Relevo in, and answered its test.", es: "Funciona: el sistema dejó entrar a Relevo y respondió a su prueba."}
reason.test_signed_in: {en: "It works: Relevo signed in, and the system answers.", es: "Funciona: Relevo inició sesión y el sistema responde."}
reason.test_reached:
  en: "The system answers, and did not turn Relevo away. Only a test read would prove the credentials."
  es: "El sistema responde y no rechazó a Relevo. Solo una lectura de prueba confirmaría las credenciales."
reason.test_turned_away:
  en: "The system did not accept the credentials: check the password, token or key."
  es: "El sistema no aceptó las credenciales: comprueba la contraseña, el token o la clave."
reason.test_failed: {en: "The test failed.", es: "La prueba falló."}
reason.test_needs_database:
  en: "Not tested: signing in would spend its refresh token, and there is no database here to keep the next."
  es: "Sin probar: iniciar sesión gastaría su token de refresco, y aquí no hay base de datos que guarde el siguiente."

reason.not_connected:
  en: "An admin has to connect it, on the Systems page."
  es: "Un administrador tiene que conectarlo, en la página Sistemas."
reason.consent_stale:
  en: "This consent is too old, was begun by someone else, or is for settings that have changed. Press Connect again."
  es: "Esta autorización ha caducado, la empezó otra persona o es de unos ajustes que han cambiado. Pulsa Conectar otra vez."
reason.consent_refused:
  en: "The system did not give its consent{{with .detail}}: “{{.}}”{{end}}."
  es: "El sistema no dio su autorización{{with .detail}}: «{{.}}»{{end}}."
consent.title: {en: "Connect {{.system}}", es: "Conectar {{.system}}"}
consent.subtitle:
  en: "You sign in on the system’s own page, allow Relevo, and come back here."
  es: "Inicias sesión en la página del propio sistema, autorizas a Relevo y vuelves aquí."
consent.go: {en: "Go there", es: "Ir allí"}
consent.connect: {en: "Connect", es: "Conectar"}
consent.again: {en: "Connect again", es: "Volver a conectar"}
action.system.connect: {en: "{{.actor}} connected a system.", es: "{{.actor}} conectó un sistema."}
