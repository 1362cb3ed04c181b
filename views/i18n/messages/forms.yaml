unsent.title: {en: "This has not been sent yet", es: "Esto aún no se ha enviado"}
unsent.signed_out:
  en: "Your session has ended, so nothing was done. What you typed is kept: sign in, and you can send it."
  es: "Tu sesión ha terminado, así que no se ha hecho nada. Lo que escribiste se conserva: inicia sesión y podrás enviarlo."
unsent.signed_in:
  en: "You filled in this form in a session that has ended, so nothing was done. Send it now if you still mean to."
  es: "Rellenaste este formulario en una sesión que ya terminó, así que no se ha hecho nada. Envíalo ahora si aún quieres."
unsent.sign_on:
  en: "That opens another tab. Once you have signed in there, come back and send this."
  es: "Se abre en otra pestaña. Cuando hayas iniciado sesión allí, vuelve y envía esto."
unsent.send: {en: "Send it now", es: "Enviarlo ahora"}

reason.form_interrupted:
  en: "This form has come before, and Relevo stopped while it was acting on it. Look whether it was done before you fill it in again."
  es: "Este formulario ya llegó y Relevo se detuvo mientras lo atendía. Mira si se hizo antes de rellenarlo otra vez."
reason.owner_unknown:
  en: "“{{.owner}}” is neither a user nor an owner in the configuration, so nobody would see this in their list. Pick one of those offered."
  es: "«{{.owner}}» no es un usuario ni figura a cargo de nada en la configuración, así que nadie lo vería en su lista. Elige uno de los que se ofrecen."

list.backwards:
  en: "“To” is before “From”, so nothing can be in between. Change one of them."
  es: "«Hasta» es anterior a «Desde», así que no puede haber nada en medio. Cambia uno de los dos."

bulk.ticks_gone:
  en1: "The one that you ticked has been dealt with meanwhile, so its tick is gone. Nothing else has been chosen in its place."
  en: "{{.count}} that you ticked have been dealt with meanwhile, so their ticks are gone. Nothing else has been chosen in their place."
  es1: "El que marcaste ya se ha atendido entretanto, así que su marca ya no cuenta. No se ha elegido ningún otro en su lugar."
  es: "{{.count}} de los que marcaste ya se han atendido entretanto, así que sus marcas ya no cuentan. No se ha elegido ningún otro en su lugar."

users.disable_effect:
  en: "{{.email}} will be signed out everywhere, and can’t sign in until an admin enables them. Their API tokens go for good, so programs that use one will stop."
  es: "Se cerrarán todas las sesiones de {{.email}}, que no podrá entrar hasta que un administrador lo active. Sus tokens de API se pierden para siempre, así que los programas que usen alguno dejarán de funcionar."
users.disable_own:
  en: "This is your own user."
  es: "Es tu propio usuario."
users.revoke_effect:
  en: "Programs that use this token will stop working. It can’t be brought back."
  es: "Los programas que usen este token dejarán de funcionar. No se puede recuperar."
settings.erase_effect:
  en: "This can’t be undone. The entity’s bodies, the customer’s name, its notes and discarded letters go, and search will no longer find it by name, phone or e-mail."
  es: "No se puede deshacer. Se borran los datos de la entidad, el nombre del cliente, sus notas y sus mensajes descartados, y el buscador ya no la encontrará por nombre, teléfono ni correo."
