# A dead letter's own page, and what can be done on it.
desk.reason: {en: "Reason", es: "Motivo"}
desk.yes: {en: "Yes", es: "Sí"}
desk.no: {en: "No", es: "No"}
field.currency: {en: "Currency", es: "Moneda"}
letters.by_cause: {en: "By what went wrong", es: "Según lo que falló"}
letters.oldest: {en: "oldest {{.ago}}", es: "el más antiguo, {{.ago}}"}
letters.latest: {en: "The latest:", es: "El último:"}
letters.replay_group: {en: "Replay all…", es: "Reenviar todos…"}
letters.count: {en: "{{.count}} dead letters", es: "{{.count}} mensajes apartados", en1: "1 dead letter", es1: "1 mensaje apartado"}

letter.title: {en: "Dead letter", es: "Mensaje apartado"}
letter.actions: {en: "What you can do", es: "Qué puedes hacer"}
letter.applied: {en: "What was already done", es: "Qué se hizo ya"}
letter.nothing_applied: {en: "No system has confirmed anything.", es: "Ningún sistema ha confirmado nada."}
letter.step_stopped: {en: "It stopped here.", es: "Aquí se detuvo."}
letter.step_in_doubt: {en: "It may have happened.", es: "Puede que se hiciera."}
letter.step_ahead: {en: "Still to come.", es: "Aún pendiente."}
letter.about: {en: "About this dead letter", es: "Sobre este mensaje"}
letter.set_aside: {en: "Set aside", es: "Apartado"}
letter.history: {en: "Notes and history", es: "Notas e historial"}
letter.note: {en: "A note for whoever comes next", es: "Una nota para quien venga después"}
letter.add_note: {en: "Add note", es: "Añadir nota"}
letter.assign_to: {en: "Assign to", es: "Asignar a"}
letter.take: {en: "Assign to me", es: "Asignármelo"}
letter.was: {en: "Why it was set aside:", es: "Por qué se apartó:"}
letter.at_step: {en: "That was at the step “{{.step}}”.", es: "Fue en el paso «{{.step}}»."}
letter.was_discarded:
  en: "It was discarded. Nothing more{{with .flow}} of “{{.}}”{{end}} will be sent."
  es: "Se descartó. No se enviará nada más{{with .flow}} de «{{.}}»{{end}}."
letter.undone_since:
  en: "The change in {{.system}} has now been undone."
  es: "El cambio en {{.system}} ya se ha deshecho."
letter.first_failure:
  en: "What made the flow fail in the first place has a dead letter of its own."
  es: "Lo que hizo fallar el flujo en un principio tiene su propio mensaje apartado."
letter.failed_again: {en: "It was set aside again.", es: "Se ha vuelto a apartar."}
letter.see_successor: {en: "Go to the new dead letter", es: "Ir al nuevo mensaje apartado"}
letter.edit_waits: {en: "An edit is waiting for a manager.", es: "Hay una edición a la espera de un responsable."}
letter.see_edit: {en: "See the edit", es: "Ver la edición"}

letter.replay_effect:
  en: "Sends “{{.step}}” to {{.system}} again, and then carries on. What was already done is not repeated."
  es: "Vuelve a enviar «{{.step}}» a {{.system}} y continúa. Lo que ya se hizo no se repite."
letter.replay_arrival:
  en: "Checks the same data again, under the present configuration. It helps only if that has changed."
  es: "Vuelve a comprobar los mismos datos con la configuración actual. Solo sirve si esta ha cambiado."
letter.replay_drift:
  en: "Reads the answer that {{.system}} gave once more, under the present configuration. Nothing is sent twice."
  es: "Vuelve a leer la respuesta que dio {{.system}}, con la configuración actual. No se envía nada dos veces."
letter.replay_safely:
  en: "Relevo settles it with {{.system}} itself, in a way that cannot double it, and then carries on."
  es: "Relevo lo aclara por sí mismo con {{.system}}, sin riesgo de duplicarlo, y continúa."
letter.replay_undo: {en: "Tries again to undo “{{.step}}” in {{.system}}.", es: "Vuelve a intentar deshacer «{{.step}}» en {{.system}}."}
letter.force: {en: "Send it anyway", es: "Enviarlo igualmente"}
letter.force_effect:
  en: "This older data will overwrite the newer data in {{.system}}."
  es: "Estos datos antiguos sobrescribirán los más recientes en {{.system}}."
letter.accept: {en: "Accept as new", es: "Aceptar como nuevo"}
letter.accept_effect:
  en: "Takes the second version as an event of its own, and sends it on. The first is not undone."
  es: "Toma la segunda versión como un evento aparte y la envía. La primera no se deshace."
letter.accept_record: {en: "Accept as the same record", es: "Aceptar como el mismo registro"}
letter.accept_record_effect:
  en: "Sends it on as a change to the record that already has this id, whose data it may overwrite. What is done only once for a record, such as creating it, is not done again."
  es: "Lo envía como un cambio del registro que ya tiene este identificador, cuyos datos puede sobrescribir. Lo que se hace una sola vez por registro, como crearlo, no se repite."
letter.resolve: {en: "Resolve", es: "Marcar como resuelto"}
letter.resolve_effect:
  en: "You confirm that “{{.step}}” is done in {{.system}}. Relevo does not send it, and carries on with any later steps."
  es: "Confirmas que «{{.step}}» ya está hecho en {{.system}}. Relevo no lo envía y sigue con los pasos que queden."
letter.resolve_undo:
  en: "You confirm that “{{.step}}” has been undone in {{.system}}."
  es: "Confirmas que «{{.step}}» ya se ha deshecho en {{.system}}."
letter.result_field: {en: "Its “{{.field}}” in {{.system}}", es: "Su «{{.field}}» en {{.system}}"}
letter.result_optional: {en: "Its “{{.field}}” in {{.system}}, if you have it", es: "Su «{{.field}}» en {{.system}}, si lo tienes"}
letter.result_whole:
  en: "The record in {{.system}}, as JSON. Whoever runs Relevo can get it for you."
  es: "El registro de {{.system}}, en JSON. Quien administra Relevo puede conseguírtelo."
letter.discard_effect:
  en: "Gives it up: nothing more is sent. You can restore it later."
  es: "Lo da por perdido: no se envía nada más. Podrás restaurarlo después."
letter.discard_keeps: {en: "What was already done stays done.", es: "Lo que ya se hizo, hecho queda."}
letter.discard_followers:
  en: "{{.count}} later events that wait for it are skipped too."
  es: "También se omiten {{.count}} eventos posteriores que lo esperan."
  en1: "A later event that waits for it is skipped too."
  es1: "También se omite un evento posterior que lo espera."
letter.discard_skips: {en: "This will be skipped with it:", es: "Con él se omitirá esto:"}
letter.follower: {en: "“{{.flow}}”, for event {{.event}}", es: "«{{.flow}}», del evento {{.event}}"}
letter.by_hand:
  en: "If someone has already done it by hand in {{.system}}, choose “{{.action}}” instead, and what waits will go on."
  es: "Si alguien ya lo hizo a mano en {{.system}}, elige mejor «{{.action}}» y lo que espera seguirá adelante."
letter.see_superseder: {en: "See that event", es: "Ver ese evento"}
letter.cancelled_advice:
  en: "Discard this. If {{.system}} has the record, check that it shows as cancelled there."
  es: "Descártalo. Si {{.system}} tiene el registro, comprueba que allí figura como cancelado."
letter.force_cancelled:
  en: "It will be sent to {{.system}} as it was before it was cancelled."
  es: "Se enviará a {{.system}} tal como estaba antes de cancelarse."
letter.restore: {en: "Restore", es: "Restaurar"}
letter.restore_effect: {en: "Opens it again. Nothing is sent until someone replays it.", es: "Lo vuelve a abrir. No se envía nada hasta que alguien lo reenvíe."}

doubt.title: {en: "Did it reach {{.system}}?", es: "¿Llegó a {{.system}}?"}
doubt.title_undo: {en: "Was it undone in {{.system}}?", es: "¿Se deshizo en {{.system}}?"}
doubt.look:
  en: "Open {{.system}} and look for the “{{.step}}” with these details, made at about the time it was sent."
  es: "Abre {{.system}} y busca «{{.step}}» con estos datos, creado más o menos a la hora del envío."
doubt.look_undone:
  en: "Open {{.system}} and check whether the “{{.step}}” with these details has been undone."
  es: "Abre {{.system}} y comprueba si se ha deshecho «{{.step}}» con estos datos."
doubt.sent: {en: "Sent", es: "Enviado"}
doubt.yes: {en: "It did happen", es: "Sí se hizo"}
doubt.no: {en: "It did not happen", es: "No se hizo"}
doubt.no_effect:
  en: "Relevo sends it again. If {{.system}} does have it after all, it will be there twice."
  es: "Relevo lo vuelve a enviar. Si {{.system}} sí lo tenía, quedará duplicado."
doubt.unsure:
  en: "Not sure, or not allowed? Leave a note with what you saw, and assign it to a manager. It is safe to wait."
  es: "¿Tienes dudas o no tienes permiso? Deja una nota con lo que has visto y asígnalo a un responsable. Esperar no tiene riesgo."

conflict.title: {en: "The two versions", es: "Las dos versiones"}
conflict.field: {en: "Field", es: "Campo"}
conflict.first: {en: "First, which counts", es: "La primera, que cuenta"}
conflict.second: {en: "Second, set aside", es: "La segunda, apartada"}
conflict.same:
  en: "The other {{.count}} fields are the same."
  es: "Los otros {{.count}} campos son iguales."
  en1: "The other field is the same."
  es1: "El otro campo es igual."

edit.open: {en: "Edit the data", es: "Editar los datos"}
edit.effect:
  en: "Changes a copy, never what arrived. It is sent once a manager other than you approves it."
  es: "Cambia una copia, nunca lo que llegó. Se envía cuando lo apruebe un responsable que no seas tú."
edit.back: {en: "Back to the dead letter", es: "Volver al mensaje"}
edit.masked:
  en: "Change only what is wrong. A box that shows •••• holds personal data, which stays as it is unless you type over it."
  es: "Cambia solo lo que esté mal. Una casilla con •••• guarda datos personales, que no cambian salvo que escribas encima."
edit.general: {en: "General", es: "General"}
edit.suspect: {en: "named in the error", es: "aparece en el error"}
edit.too_many: {en: "There are more fields than fit here. The API can edit any of them.", es: "Hay más campos de los que caben aquí. Con la API se puede editar cualquiera."}
edit.submit: {en: "Ask for approval", es: "Pedir aprobación"}

reveal.open: {en: "Reveal", es: "Mostrar"}
reveal.effect:
  en: "You will see the personal data this once. Your name and your reason are recorded."
  es: "Verás los datos personales solo esta vez. Tu nombre y el motivo quedan registrados."
reveal.shown:
  en: "Nothing is masked here. It is on record that you looked."
  es: "Aquí no hay nada oculto. Ha quedado registrado que lo has visto."
reveal.hide: {en: "Mask it again", es: "Volver a ocultar"}
event.reprocess_effect:
  en: "If the configuration has changed since, Relevo can look at it again."
  es: "Si la configuración ha cambiado desde entonces, Relevo puede volver a examinarlo."
events.skipped: {en: "Skipped events", es: "Eventos omitidos"}
trace.more_linked: {en: "It is linked to more records than are shown.", es: "Está relacionado con más registros de los que se muestran."}
trace.options: {en: "See what you can do", es: "Ver qué puedes hacer"}

action.dead_letter.assign: {en: "{{.actor}} assigned it{{with .owner}} to {{.}}{{end}}.", es: "{{.actor}} lo asignó{{with .owner}} a {{.}}{{end}}."}
action.dead_letter.close: {en: "Relevo closed it, since it no longer needs a person.", es: "Relevo lo cerró, porque ya no necesita a nadie."}
action.dead_letter.note: {en: "{{.actor}} left a note.", es: "{{.actor}} dejó una nota."}
action.quote: {en: "“{{.text}}”", es: "«{{.text}}»"}
action.event.reveal: {en: "{{.actor}} looked at the personal data.", es: "{{.actor}} consultó los datos personales."}
action.event.reprocess: {en: "{{.actor}} had a skipped event processed again.", es: "{{.actor}} hizo reprocesar un evento omitido."}

reason.owner_needed: {en: "Say who is to deal with it, in up to 200 characters.", es: "Indica quién debe ocuparse, en 200 caracteres como máximo."}
reason.note_empty: {en: "The note is empty.", es: "La nota está vacía."}
reason.number_needed: {en: "“{{.field}}” must be a number.", es: "«{{.field}}» tiene que ser un número."}
reason.result_unusable: {en: "The record is not valid JSON.", es: "El registro no es un JSON válido."}
reason.not_skipped: {en: "This event is not skipped, so there is nothing to reprocess.", es: "Este evento no está omitido, así que no hay nada que reprocesar."}
reason.skipped_for_good:
  en: "It was skipped because it was late, changed nothing or was replaced, so processing it again could only do harm."
  es: "Se omitió porque llegó tarde, no cambiaba nada o fue sustituido, así que reprocesarlo solo podría perjudicar."
