# Why an action was refused.
reason.no_such_thing:
  en: "There is nothing here. The link may be wrong, or the record may have been cleared out."
  es: "Aquí no hay nada. Puede que el enlace esté mal o que el registro ya se haya borrado."
reason.role_needed:
  en: "This needs the {{.role}} role."
  es: "Para esto hace falta el rol de {{.role}}."
reason.reason_needed:
  en: "Say why, so that others can follow it later."
  es: "Indica el motivo, para que otros puedan entenderlo después."
reason.letter_closed:
  en: "Someone has already dealt with this dead letter. Its state is now “{{.state}}”."
  es: "Alguien ya se ocupó de este mensaje apartado. Su estado ahora es «{{.state}}»."
reason.letter_superseded:
  en: "A newer event has superseded it, so only a manager can force it through."
  es: "Un evento más reciente lo ha superado, así que solo un responsable puede forzar su envío."
reason.letter_in_doubt:
  en: "It may already have happened, so sending it again could double it. Check the other system, then resolve it or have a manager confirm that it did not happen."
  es: "Puede que ya se hiciera, y reenviarlo podría duplicarlo. Compruébalo en el otro sistema y márcalo como resuelto, o pide a un responsable que confirme que no se hizo."
reason.letter_conflicts:
  en: "Another event or record has this id. Only a manager can accept this one."
  es: "Otro evento u otro registro tiene este identificador. Solo un responsable puede aceptar este."
reason.replay_drops_edit:
  en: "An edit of it is waiting for a manager, and a replay would drop that. Have it approved or rejected first."
  es: "Hay una edición a la espera de un responsable, y reenviarlo la anularía. Pide antes que la aprueben o la rechacen."
reason.nothing_to_resolve:
  en: "Nothing was sent, or it was undone, so it cannot have happened."
  es: "No se envió nada, o se deshizo, así que no puede haberse hecho."
reason.result_needed:
  en: "The next steps need the record from the other system, with a value for {{.expression}}."
  es: "Los pasos siguientes necesitan el registro del otro sistema, con un valor para {{.expression}}."
reason.source_gone:
  en: "The source “{{.source}}” is no longer in the configuration."
  es: "El origen «{{.source}}» ya no está en la configuración."

# Why someone was not let in, or a user was not made.
reason.sign_in_needed: {en: "Sign in to continue.", es: "Inicia sesión para continuar."}
reason.token_needed:
  en: "Send a valid API token as “Authorization: Bearer TOKEN”. “relevo token create EMAIL” makes one."
  es: "Envía un token válido como «Authorization: Bearer TOKEN». Se crea con «relevo token create EMAIL»."
reason.password_wrong:
  en: "The e-mail address or the password is wrong."
  es: "El correo o la contraseña no son correctos."
reason.too_many_guesses:
  en: "Too many wrong passwords. Try again in 15 minutes."
  es: "Demasiadas contraseñas incorrectas. Vuelve a intentarlo en 15 minutos."
reason.password_short:
  en: "The password needs at least {{.least}} characters."
  es: "La contraseña necesita al menos {{.least}} caracteres."
reason.email_invalid:
  en: "That is not an e-mail address."
  es: "Eso no es una dirección de correo."
reason.role_unknown:
  en: "The role must be support, manager or admin."
  es: "El rol debe ser support, manager o admin."
reason.user_exists:
  en: "There is already a user with that e-mail address."
  es: "Ya existe un usuario con ese correo."
reason.user_unknown:
  en: "No user has that e-mail address."
  es: "Ningún usuario tiene ese correo."
reason.setup_closed:
  en: "This link has been used or has expired. Sign in, or restart Relevo for a new link if there is no user yet."
  es: "Este enlace ya se usó o ha caducado. Inicia sesión o, si aún no hay usuarios, reinicia Relevo para obtener otro."

# Why a request could not be served.
reason.parameter_invalid:
  en: "The value of “{{.name}}” is not valid."
  es: "El valor de «{{.name}}» no es válido."
reason.form_foreign:
  en: "This form is out of date, or came from another site. Go back, reload the page and try again."
  es: "Este formulario ha caducado o viene de otro sitio. Vuelve atrás, recarga la página e inténtalo de nuevo."
reason.request_too_large:
  en: "The request is too large."
  es: "La petición es demasiado grande."
reason.request_unusable:
  en: "Relevo could not make sense of the request."
  es: "Relevo no ha podido interpretar la petición."
reason.database_away:
  en: "Relevo’s database is not answering. Nothing that was accepted is lost. Try again in a moment."
  es: "La base de datos de Relevo no responde. No se pierde nada de lo ya aceptado. Inténtalo de nuevo en un momento."
reason.internal_fault:
  en: "Something went wrong inside Relevo. Whoever runs it can find the cause in its logs."
  es: "Algo ha fallado dentro de Relevo. Quien lo administra puede ver la causa en sus registros."
