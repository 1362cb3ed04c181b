letters.title: {en: "Dead letters", es: "Mensajes apartados"}
letters.subtitle:
  en: "What Relevo could not finish on its own. Nothing here is lost."
  es: "Lo que Relevo no pudo terminar por sí solo. Nada de esto se ha perdido."
letters.cause: {en: "Cause", es: "Causa"}
letters.any_cause: {en: "All", es: "Todas"}
letters.anyone: {en: "Anyone", es: "Cualquiera"}
letters.mine: {en: "Mine", es: "Los míos"}
letters.what: {en: "What happened", es: "Qué pasó"}
letters.when: {en: "When, and owner", es: "Cuándo y a cargo de"}
letters.superseded: {en: "Superseded", es: "Superado"}
letters.none: {en: "No dead letter is open", es: "No hay mensajes apartados abiertos"}
letters.none_advice:
  en: "If a system refuses an order, or Relevo cannot tell whether it arrived, it will be here with the cause."
  es: "Si un sistema rechaza un pedido, o Relevo no sabe si llegó, aparecerá aquí con la causa."

# Each cause has a name, a sentence on what happened, a title for many, and advice.
cause.invalid_event: {en: "Invalid event", es: "Evento no válido"}
cause.invalid_event.sentence:
  en: "A message arrived that Relevo cannot use."
  es: "Llegó un mensaje que Relevo no puede usar."
cause.invalid_event.group:
  en: "Messages that Relevo cannot use"
  es: "Mensajes que Relevo no puede usar"
cause.invalid_event.advice:
  en: "Nothing was sent on. Have “{{.source}}” send it again, corrected, and then discard this one."
  es: "No se envió nada. Haz que «{{.source}}» lo vuelva a enviar corregido y descarta este."
cause.key_conflict: {en: "Same id, other data", es: "Mismo id, otros datos"}
cause.key_conflict.sentence:
  en: "The same event arrived again with different data."
  es: "El mismo evento llegó otra vez con datos distintos."
cause.key_conflict.group:
  en: "Ids that arrived again with different data"
  es: "Identificadores que llegaron otra vez con datos distintos"
cause.key_conflict.advice:
  en: "Only the first version counts. Check in “{{.source}}” which is right, then discard this one or have a manager accept it."
  es: "Solo cuenta la primera versión. Comprueba en «{{.source}}» cuál es la correcta y descarta esta, o pide a un responsable que la acepte."
cause.record_id_reused.sentence:
  en: "Another record arrived under an id that is already in use."
  es: "Llegó otro registro con un identificador que ya está en uso."
cause.record_id_reused.advice:
  en: "Nothing was sent on. If “{{.source}}” really has given this id to a new record, as after a restore, make that record again there so that it gets a fresh id, or enter it by hand, and then discard this one. If it is the same record, a manager can accept it."
  es: "No se envió nada. Si «{{.source}}» ha dado de verdad este identificador a un registro nuevo, como pasa tras una restauración, vuelve a crearlo allí para que tenga otro, o introdúcelo a mano, y descarta este. Si es el mismo registro, un responsable puede aceptarlo."
cause.out_of_order: {en: "Out of order", es: "Fuera de orden"}
cause.out_of_order.sentence:
  en: "{{with .flow}}“{{.}}”{{else}}It{{end}} arrived out of order, and was held back."
  es: "{{with .flow}}«{{.}}» llegó{{else}}Llegó{{end}} fuera de orden y se retuvo."
cause.out_of_order.group:
  en: "Arrived out of order, and not sent{{with .system}} to {{.}}{{end}}"
  es: "Llegados fuera de orden y no enviados{{with .system}} a {{.}}{{end}}"
cause.out_of_order.advice:
  en: "Check that {{.system}} has the latest data. If it does, discard this."
  es: "Comprueba que {{.system}} tiene los datos más recientes. Si es así, descártalo."
cause.mapping_failed: {en: "Could not be prepared", es: "No se pudo preparar"}
cause.mapping_failed.sentence:
  en: "Relevo could not prepare the data{{with .flow}} of “{{.}}”{{end}}{{with .system}} for {{.}}{{end}}."
  es: "Relevo no pudo preparar los datos{{with .flow}} de «{{.}}»{{end}}{{with .system}} para {{.}}{{end}}."
cause.mapping_failed.group:
  en: "Could not be prepared{{with .system}} for {{.}}{{end}}"
  es: "No se pudieron preparar{{with .system}} para {{.}}{{end}}"
cause.mapping_failed.advice:
  en: "Have the data or Relevo’s configuration corrected, then replay it."
  es: "Pide que se corrijan los datos o la configuración de Relevo y reenvíalo."
cause.refused: {en: "Refused", es: "Rechazado"}
cause.refused.sentence: {en: "{{.system}} refused “{{.flow}}”.", es: "{{.system}} rechazó «{{.flow}}»."}
cause.refused.group:
  en: "Refused by {{.system}}"
  es: "Rechazados por {{.system}}"
cause.refused.advice:
  en: "Fix what {{if .worded_by}}the reason names{{else}}{{.system}} objects to{{end}}, then replay it."
  es: "Corrige lo que indica {{if .worded_by}}el motivo{{else}}{{.system}}{{end}} y reenvíalo."
cause.unauthorized: {en: "Access denied", es: "Acceso denegado"}
cause.unauthorized.sentence:
  en: "{{.system}} did not let Relevo in to send “{{.flow}}”."
  es: "{{.system}} no dejó entrar a Relevo para enviar «{{.flow}}»."
cause.unauthorized.group:
  en: "Not sent, because {{.system}} did not let Relevo in"
  es: "Sin enviar, porque {{.system}} no dejó entrar a Relevo"
cause.unauthorized.advice:
  en: "Have Relevo’s credentials for {{.system}} renewed, then replay it."
  es: "Pide que se renueven las credenciales de Relevo en {{.system}} y reenvíalo."
cause.retries_exhausted: {en: "Out of tries", es: "Intentos agotados"}
cause.retries_exhausted.sentence:
  en: "{{.system}} kept failing, and Relevo stopped trying to send “{{.flow}}”."
  es: "{{.system}} siguió fallando y Relevo dejó de intentar enviar «{{.flow}}»."
cause.retries_exhausted.group:
  en: "Not delivered to {{.system}} after many tries"
  es: "Sin entregar a {{.system}} tras muchos intentos"
cause.retries_exhausted.advice:
  en: "Replay it once {{.system}} is working again."
  es: "Reenvíalo cuando {{.system}} vuelva a funcionar."
cause.outcome_unknown: {en: "Outcome unknown", es: "Resultado desconocido"}
cause.outcome_unknown.sentence:
  en: "Relevo cannot tell whether {{.system}} got “{{.flow}}”."
  es: "Relevo no sabe si {{.system}} recibió «{{.flow}}»."
cause.outcome_unknown.group:
  en: "May or may not have reached {{.system}}"
  es: "No se sabe si llegaron a {{.system}}"
cause.outcome_unknown.advice:
  en: "Look in {{.system}} for this very change: “{{.flow}}”{{with .step}} ({{.}}){{end}}. If it was made, resolve this; if not, a manager can replay it. Relevo will not risk sending it twice."
  es: "Busca en {{.system}} este cambio en concreto: «{{.flow}}»{{with .step}} ({{.}}){{end}}. Si se hizo, márcalo como resuelto; si no, un responsable puede reenviarlo. Relevo no se arriesga a enviarlo dos veces."
cause.contract_drift: {en: "Unexpected answer", es: "Respuesta inesperada"}
cause.contract_drift.sentence:
  en: "{{.system}} answered “{{.flow}}” in a form that Relevo does not expect."
  es: "{{.system}} respondió a «{{.flow}}» de una forma que Relevo no espera."
cause.contract_drift.group:
  en: "Unexpected answers from {{.system}}"
  es: "Respuestas inesperadas de {{.system}}"
cause.contract_drift.advice:
  en: "Ask whether {{.system}} has changed, and replay this once the configuration matches."
  es: "Pregunta si {{.system}} ha cambiado y reenvíalo cuando la configuración esté al día."
cause.undo_failed: {en: "Could not be undone", es: "No se pudo deshacer"}
cause.undo_failed.sentence:
  en: "A change that “{{.flow}}” made in {{.system}} had to be undone, and could not be."
  es: "Había que deshacer un cambio de «{{.flow}}» en {{.system}} y no se pudo."
cause.undo_failed.group:
  en: "Changes in {{.system}} that could not be undone"
  es: "Cambios en {{.system}} que no se pudieron deshacer"
cause.undo_failed.advice:
  en: "Undo it by hand in {{.system}} and resolve this, or replay it to try again."
  es: "Deshazlo a mano en {{.system}} y márcalo como resuelto, o reenvíalo para intentarlo de nuevo."
