bulk.title: {en: "Bulk actions", es: "Acciones en bloque"}
bulk.subtitle: {en: "What was done to many at once, newest first.", es: "Lo que se hizo a muchos a la vez, empezando por lo más reciente."}
bulk.none: {en: "No bulk actions yet", es: "Aún no hay acciones en bloque"}
bulk.none_advice:
  en: "On the list of dead letters, tick some or pick a group, and replay, assign or discard them together."
  es: "En la lista de mensajes apartados, marca algunos o elige un grupo y reenvíalos, asígnalos o descártalos juntos."
bulk.for_all: {en: "For all of them:", es: "Para todos:"}
bulk.for_ticked: {en: "For those ticked:", es: "Para los marcados:"}
bulk.tick: {en: "Tick {{.order}}", es: "Marcar {{.order}}"}
bulk.tick_all: {en: "Tick all on this page", es: "Marcar todos los de esta página"}
bulk.scope_ticked: {en: "Those that you ticked", es: "Los que has marcado"}
bulk.scope_all: {en: "All that the list’s filters pick, on every page", es: "Todos los que cumplen los filtros de la lista, en todas las páginas"}

bulk.replay: {en: "Replay", es: "Reenviar"}
bulk.replay.title: {en: "Replay {{.count}} dead letters", es: "Reenviar {{.count}} mensajes apartados", en1: "Replay 1 dead letter", es1: "Reenviar 1 mensaje apartado"}
bulk.replay.effect:
  en: "Each goes on from where it stopped, oldest first. Nothing is done twice, and old data never overwrites new."
  es: "Cada uno sigue desde donde se detuvo, empezando por el más antiguo. Nada se hace dos veces y los datos antiguos nunca pisan a los nuevos."
bulk.replay.done: {en: "Replayed", es: "Reenviados"}
bulk.discard: {en: "Discard", es: "Descartar"}
bulk.discard.title: {en: "Discard {{.count}} dead letters", es: "Descartar {{.count}} mensajes apartados", en1: "Discard 1 dead letter", es1: "Descartar 1 mensaje apartado"}
bulk.discard.effect:
  en: "Nothing more is sent for them. They are not deleted, and each can be restored."
  es: "No se envía nada más de ellos. No se borran, y cada uno se puede restaurar."
bulk.discard.done: {en: "Discarded", es: "Descartados"}
bulk.assign: {en: "Assign", es: "Asignar"}
bulk.assign.title: {en: "Assign {{.count}} dead letters", es: "Asignar {{.count}} mensajes apartados", en1: "Assign 1 dead letter", es1: "Asignar 1 mensaje apartado"}
bulk.assign.effect:
  en: "They stay open, and their new owner finds them under “Mine”."
  es: "Siguen abiertos, y quien los reciba los verá en «Los míos»."
bulk.assign.done: {en: "Assigned", es: "Asignados"}
bulk.reprocess: {en: "Reprocess", es: "Reprocesar"}
bulk.reprocess.title: {en: "Reprocess {{.count}} events", es: "Reprocesar {{.count}} eventos", en1: "Reprocess 1 event", es1: "Reprocesar 1 evento"}
bulk.reprocess.effect:
  en: "Each is looked at again under the present configuration, and sent on if a flow now takes it. The rest stay skipped."
  es: "Cada uno se vuelve a examinar con la configuración actual y se envía si ahora lo recoge algún flujo. El resto sigue omitido."
bulk.reprocess.done: {en: "Reprocessed", es: "Reprocesados"}

bulk.will_skip:
  en: "{{.count}} of the {{.total}} will be skipped."
  es: "Se omitirán {{.count}} de {{.total}}."
  en1: "1 of the {{.total}} will be skipped."
  es1: "Se omitirá 1 de {{.total}}."
bulk.skip_letter_closed: {en: "Already dealt with", es: "Ya atendidos"}
bulk.skip_letter_conflicts: {en: "Same id with other data, for a manager to decide", es: "Mismo id con otros datos; decide un responsable"}
bulk.skip_letter_superseded: {en: "Overtaken by newer data", es: "Superados por datos más recientes"}
bulk.skip_letter_in_doubt: {en: "May already have happened", es: "Puede que ya se hicieran"}
bulk.skip_not_skipped: {en: "Not skipped", es: "No omitidos"}
bulk.skip_skipped_for_good: {en: "Late, unchanged or replaced", es: "Tardíos, sin cambios o sustituidos"}
bulk.rate: {en: "Pace", es: "Ritmo"}
bulk.rate_advice: {en: "Go slowly if the system has just recovered.", es: "Ve despacio si el sistema acaba de recuperarse."}
bulk.rate_option: {en: "{{.rate}} a second: about {{.span}}", es: "{{.rate}} por segundo: {{.span}} aprox."}
bulk.back: {en: "Back to the list", es: "Volver a la lista"}
bulk.cancel: {en: "Cancel the rest", es: "Cancelar el resto"}

bulk_state.running: {en: "Under way", es: "En curso"}
bulk_state.done: {en: "Finished", es: "Terminada"}
bulk_state.cancelled: {en: "Cancelled", es: "Cancelada"}
bulk.progress_running: {en: "{{.handled}} of {{.total}} so far.", es: "Van {{.handled}} de {{.total}}."}
bulk.progress_done: {en: "Finished: {{.handled}} of {{.total}}.", es: "Terminada: {{.handled}} de {{.total}}."}
bulk.progress_cancelled: {en: "Cancelled after {{.handled}} of {{.total}}.", es: "Cancelada tras {{.handled}} de {{.total}}."}
bulk.goes_on:
  en: "About {{.span}} to go. It carries on if you leave this page."
  es: "Tiempo restante: {{.span}} aprox. Continúa aunque salgas de esta página."
bulk.may_return:
  en: "They are on their way. Any that fail will appear among the dead letters."
  es: "Ya están en camino. Los que fallen aparecerán entre los mensajes apartados."
bulk.action: {en: "Action", es: "Acción"}
bulk.by: {en: "Started by", es: "Iniciada por"}
bulk.started: {en: "Started", es: "Inicio"}
bulk.total: {en: "Total", es: "Total"}
bulk.done: {en: "Done", es: "Hechos"}
bulk.skipped: {en: "Skipped", es: "Omitidos"}
bulk.failed: {en: "Failed", es: "Fallidos"}
bulk.left: {en: "Not reached", es: "Sin tratar"}
bulk.left_alone: {en: "Skipped or failed, and why", es: "Omitidos o fallidos, y por qué"}

action.bulk_action.replay: {en: "{{.actor}} started a bulk replay.", es: "{{.actor}} inició un reenvío en bloque."}
action.bulk_action.discard: {en: "{{.actor}} started a bulk discard.", es: "{{.actor}} inició un descarte en bloque."}
action.bulk_action.assign: {en: "{{.actor}} started a bulk assignment.", es: "{{.actor}} inició una asignación en bloque."}
action.bulk_action.reprocess: {en: "{{.actor}} started reprocessing skipped events.", es: "{{.actor}} empezó a reprocesar eventos omitidos."}
action.bulk_action.cancel: {en: "{{.actor}} cancelled a bulk action.", es: "{{.actor}} canceló una acción en bloque."}
reason.bulk_ended: {en: "This bulk action has already ended.", es: "Esta acción en bloque ya ha terminado."}
reason.item_failed:
  en: "Something went wrong inside Relevo, and this one is as it was. Try it by itself."
  es: "Algo falló dentro de Relevo y este quedó como estaba. Inténtalo por separado."
bulk.skip_replay_drops_edit: {en: "An edit is waiting for a manager", es: "Hay una edición a la espera de un responsable"}
bulk.discard_followers:
  en: "{{.count}} later events wait for these, such as updates and cancellations, and may be skipped with them. If the work was done by hand, link each one instead."
  es: "Hay {{.count}} eventos posteriores que los esperan, como cambios y cancelaciones, y pueden omitirse con ellos. Si el trabajo se hizo a mano, vincula mejor cada uno."
  en1: "A later event waits for these, and may be skipped with them. If the work was done by hand, resolve the dead letter instead."
  es1: "Hay un evento posterior que los espera y puede omitirse con ellos. Si el trabajo se hizo a mano, marca mejor el mensaje como resuelto."
