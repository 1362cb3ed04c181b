poll.title: {en: "Poll", es: "Consulta periódica"}
poll.badge: {en: "Polled", es: "Con consulta periódica"}
poll.badge_failing: {en: "Its poll is in trouble", es: "Su consulta tiene problemas"}
poll.every:
  en: "Relevo asks {{.system}} for changes every {{.span}}."
  es: "Relevo consulta los cambios en {{.system}} cada {{.span}}."
poll.scheduled:
  en: "Relevo asks {{.system}} for changes at set times."
  es: "Relevo consulta los cambios en {{.system}} a horas fijas."
poll.when_asked:
  en: "Relevo asks {{.system}} for changes only when someone tells it to."
  es: "Relevo consulta los cambios en {{.system}} solo cuando alguien lo pide."
poll.failing:
  en: "Changes in {{.system}} have not been read in full since {{.since}}."
  es: "Los cambios en {{.system}} no se leen por completo desde {{.since}}."
poll.behind: {en: "A pass has been due for {{.span}}, and has not finished.", es: "Hace {{.span}} que tocaba una pasada y aún no ha terminado."}
poll.behind_more:
  en: "Until it does, changes in {{.system}} may come late."
  es: "Hasta entonces, los cambios en {{.system}} pueden llegar con retraso."
poll.held:
  en: "The poll is waiting, because its source, its system or the receiver is paused. It will go on from where it is."
  es: "La consulta está esperando porque su origen, su sistema o el receptor están en pausa. Seguirá por donde iba."
poll.pause_effect:
  en: "Its poll will wait, and read what has changed when you resume it."
  es: "Su consulta periódica esperará y leerá lo que haya cambiado cuando lo reanudes."
poll.last: {en: "Last pass", es: "Última pasada"}
poll.no_pass: {en: "None yet", es: "Todavía ninguna"}
poll.next: {en: "Next pass", es: "Próxima pasada"}
poll.next_held: {en: "When the pause ends", es: "Cuando termine la pausa"}
poll.next_running: {en: "Under way", es: "En curso"}
poll.next_asked: {en: "When someone asks", es: "Cuando alguien la pida"}
poll.next_due: {en: "Due now", es: "Toca ahora"}
poll.place: {en: "Read up to", es: "Leído hasta"}
poll.place_none: {en: "The first pass has yet to finish", es: "La primera pasada aún no ha terminado"}
poll.place_whole: {en: "The whole list, as it was at {{.at}}", es: "Toda la lista, tal como estaba el {{.at}}"}
poll.place_empty: {en: "{{.at}}, when the last whole pass began", es: "{{.at}}, cuando empezó la última pasada completa"}
poll.place_at: {en: "{{.at}}, the date of the newest change", es: "{{.at}}, la fecha del último cambio"}
poll.now: {en: "Poll now", es: "Consultar ahora"}

past.title: {en: "Read the past", es: "Leer el pasado"}
past.effect:
  en: "Bring in records that last changed between two days. You will first see how many there are, and what they would cause."
  es: "Trae los registros que cambiaron por última vez entre dos días. Antes verás cuántos son y qué provocarían."
past.from: {en: "From", es: "Desde"}
past.to: {en: "To (empty for now)", es: "Hasta (vacío: ahora)"}
past.preview: {en: "Preview", es: "Ver qué pasaría"}
past.start: {en: "Start reading", es: "Empezar a leer"}
past.again: {en: "Read the rest", es: "Leer el resto"}
past.start_effect:
  en: "The new records will be sent on for real, behind live events. What was already delivered is not delivered again."
  es: "Los registros nuevos se enviarán de verdad, por detrás de los eventos del momento. Lo ya entregado no se entrega otra vez."

pass.title_changes: {en: "A pass of the poll", es: "Una pasada de la consulta"}
pass.title_past: {en: "Reading the past", es: "Lectura del pasado"}
pass.title_preview: {en: "Before reading the past", es: "Antes de leer el pasado"}
pass.state_running: {en: "Under way", es: "En curso"}
pass.state_done: {en: "Finished", es: "Terminada"}
pass.state_failed: {en: "Failed", es: "Fallida"}
pass.state_cancelled: {en: "Cancelled", es: "Cancelada"}
pass.read: {en: "{{.count}} records read", en1: "1 record read", es: "{{.count}} registros leídos", es1: "1 registro leído"}
pass.new: {en: "{{.count}} new", en1: "1 new", es: "{{.count}} nuevos", es1: "1 nuevo"}
pass.figure_read: {en: "Records read", es: "Registros leídos"}
pass.figure_new: {en: "New", es: "Nuevos"}
pass.figure_known: {en: "Already known", es: "Ya conocidos"}
pass.counting: {en: "Relevo is counting the records.", es: "Relevo está contando los registros."}
pass.nothing_sent: {en: "Nothing has been stored or sent.", es: "No se ha guardado ni enviado nada."}
pass.reading: {en: "Relevo is reading the list.", es: "Relevo está leyendo la lista."}
pass.repeating:
  en: "Relevo is reading the list again, in case a record moved between pages."
  es: "Relevo está releyendo la lista, por si algún registro cambió de página."
pass.goes_on: {en: "It goes on if you leave this page.", es: "Seguirá aunque salgas de esta página."}
pass.failed: {en: "The list could not be read to its end.", es: "No se pudo leer la lista hasta el final."}
pass.cancelled: {en: "The reading was cancelled.", es: "La lectura se canceló."}
pass.cancelled_more: {en: "The records that it had taken in are still sent on.", es: "Los registros que ya había traído se envían igualmente."}
pass.preview_cancelled: {en: "The count was cancelled.", es: "El recuento se canceló."}
pass.outdated: {en: "This count is out of date.", es: "Este recuento ya no está al día."}
pass.outdated_more:
  en: "Since it was made, the past has been read or the config has changed. Count again before you start."
  es: "Desde que se hizo se ha leído el pasado o ha cambiado la configuración. Vuelve a contar antes de empezar."
pass.count_again: {en: "Count again", es: "Volver a contar"}
pass.nothing_new: {en: "There is nothing new to bring in.", es: "No hay nada nuevo que traer."}
pass.would:
  en: "{{.count}} records would become events."
  en1: "1 record would become an event."
  es: "{{.count}} registros se convertirían en eventos."
  es1: "1 registro se convertiría en un evento."
pass.done:
  en: "The list has been read, and {{.count}} records have become events."
  en1: "The list has been read, and 1 record has become an event."
  es: "La lista se ha leído y {{.count}} registros se han convertido en eventos."
  es1: "La lista se ha leído y 1 registro se ha convertido en un evento."
pass.done_more: {en: "Some may still be waiting their turn to be sent on.", es: "Puede que algunos aún esperen su turno para enviarse."}
pass.forecast: {en: "What they would cause", es: "Qué provocarían"}
pass.through:
  en: "{{.count}} would go through “{{.flow}}”."
  en1: "1 would go through “{{.flow}}”."
  es: "{{.count}} pasarían por «{{.flow}}»."
  es1: "1 pasaría por «{{.flow}}»."
pass.writes_to: {en: "It writes to: {{.systems}}.", es: "Escribe en: {{.systems}}."}
pass.skipped:
  en: "{{.count}} would only be stored, since no flow takes them."
  en1: "1 would only be stored, since no flow takes it."
  es: "{{.count}} solo se guardarían, porque ningún flujo los recoge."
  es1: "1 solo se guardaría, porque ningún flujo lo recoge."
pass.invalid:
  en: "{{.count}} can’t be read as events, and would become dead letters."
  en1: "1 can’t be read as an event, and would become a dead letter."
  es: "{{.count}} no se pueden leer como eventos y quedarían como mensajes apartados."
  es1: "1 no se puede leer como evento y quedaría como mensaje apartado."
pass.cancel: {en: "Cancel", es: "Cancelar"}
pass.see_events: {en: "See this source’s events", es: "Ver los eventos de este origen"}

overview.poll_failing: {en: "The poll of {{.system}} is in trouble", es: "La consulta periódica de {{.system}} tiene problemas"}
stop.polled:
  en: "The poll of {{.system}} will read what has changed."
  es: "La consulta periódica de {{.system}} leerá lo que haya cambiado."

action.source.poll_changes: {en: "{{.actor}} had this source polled at once.", es: "{{.actor}} pidió consultar este origen en el acto."}
action.source.poll_preview: {en: "{{.actor}} previewed a reading of the past.", es: "{{.actor}} miró qué traería una lectura del pasado."}
action.source.poll_past: {en: "{{.actor}} started a reading of the past.", es: "{{.actor}} inició una lectura del pasado."}
action.source.poll_cancel: {en: "{{.actor}} cancelled a reading of this source.", es: "{{.actor}} canceló una lectura de este origen."}

alert.poll_failing: {en: "Poll failing", es: "Consulta periódica con fallos"}
alert.poll_failing.title: {en: "The poll of {{.system}} is failing or behind", es: "La consulta periódica de {{.system}} falla o va con retraso"}
alert.poll_failing.meaning:
  en: "A poll’s last pass failed, or one is long overdue. Changes in that system are not arriving. The poll keeps its place, and reads them once it can."
  es: "La última pasada de una consulta periódica falló, o hay una muy retrasada. Los cambios de ese sistema no están llegando. La consulta guarda por dónde iba y los leerá en cuanto pueda."
alert.poll_failing.steps:
  en: "Open the source on the Receiver page, and read what the system said. | If it is down or refuses the credentials, tell its owner. If the list has changed, mend the poll’s config. | Press Poll now. The alert ends with the first pass that finishes."
  es: "Abre el origen en la página Receptor y lee lo que respondió el sistema. | Si está caído o rechaza las credenciales, avisa a su responsable. Si la lista ha cambiado, corrige la configuración de la consulta. | Pulsa Consultar ahora. La alerta termina con la primera pasada que acabe bien."
reason.alert_poll_failing: {en: "Its passes have been failing for {{.value}}.", es: "Sus pasadas fallan desde hace {{.value}}."}
reason.alert_poll_behind: {en: "A pass has been due for {{.value}}, and has not finished.", es: "Hace {{.value}} que tocaba una pasada y aún no ha terminado."}

reason.same_change:
  en: "The poll had already brought this very change, as {{.first}}."
  es: "La consulta periódica ya había traído este mismo cambio, como {{.first}}."
reason.poll_echo:
  en: "Relevo itself made this change in “{{.side}}”, so it is not sent back."
  es: "Este cambio en «{{.side}}» lo hizo el propio Relevo, así que no se envía de vuelta."
reason.poll_key_shared:
  en: "Another record in the list has the same key, at {{.expression}}, so the two can’t be told apart."
  es: "Otro registro de la lista tiene la misma clave, en {{.expression}}, y no se pueden distinguir."
reason.poll_restless:
  en: "The list of “{{.side}}” was read {{.sweeps}} times, and still gave old records that it had left out before."
  es: "La lista de «{{.side}}» se leyó {{.sweeps}} veces y seguía dando registros antiguos que antes había omitido."
reason.poll_interval_wrong:
  en: "The interval needs a start, which must come before its end and not lie in the future."
  es: "El intervalo necesita un inicio, anterior a su final y que no esté en el futuro."
reason.poll_undated:
  en: "This poll’s records have no dates, and each pass reads them all, so it has no past to read."
  es: "Los registros de esta consulta no llevan fecha y cada pasada los lee todos, así que no hay pasado que leer."
reason.poll_past_under_way:
  en: "This source’s past is already being read. Wait for that to end, or cancel it."
  es: "Ya se está leyendo el pasado de este origen. Espera a que termine o cancélalo."
reason.poll_ended: {en: "The reading has already ended.", es: "La lectura ya ha terminado."}
