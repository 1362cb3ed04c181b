alerts.title: {en: "Alerts", es: "Alertas"}
alerts.subtitle:
  en: "What needs its owner now. Each alert ends by itself once its cause has gone."
  es: "Lo que necesita a alguien ahora. Cada alerta termina sola cuando desaparece su causa."
alerts.none: {en: "No alert is firing", es: "No hay alertas activas"}
alerts.none_advice:
  en: "Relevo checks queues, systems, senders and dead letters every few seconds."
  es: "Relevo comprueba colas, sistemas, orígenes y mensajes apartados cada pocos segundos."
alerts.state_firing: {en: "Firing", es: "Activa"}
alerts.state_acknowledged: {en: "Acknowledged", es: "Atendida"}
alerts.state_resolved: {en: "Resolved", es: "Resuelta"}
alerts.since: {en: "Since {{.since}}", es: "Desde {{.since}}"}
alerts.seen_to: {en: "{{.actor}} took it on {{.ago}}", es: "{{.actor}} se hizo cargo {{.ago}}"}
alerts.acknowledge: {en: "Acknowledge", es: "Me hago cargo"}
alerts.affected: {en: "See what is affected", es: "Ver lo afectado"}
alerts.what_to_do: {en: "What to do", es: "Qué hacer"}
alerts.past: {en: "Past alerts", es: "Alertas anteriores"}
alerts.began: {en: "Began", es: "Empezó"}
alerts.lasted: {en: "Lasted", es: "Duró"}
alerts.what: {en: "What happened", es: "Qué pasó"}
alerts.channels: {en: "How owners are told", es: "Cómo se avisa"}
alerts.no_channels:
  en: "Nobody is told: alerts appear only on this page. Add a webhook, Teams or e-mail under “alerts” in relevo.yaml."
  es: "No se avisa a nadie: las alertas solo aparecen en esta página. Añade un webhook, Teams o un correo en «alerts», dentro de relevo.yaml."
alerts.test: {en: "Send a test", es: "Enviar una prueba"}
alerts.channel_webhook: {en: "Webhook", es: "Webhook"}
alerts.channel_teams: {en: "Teams", es: "Teams"}
alerts.other_address:
  en: "Links in alerts and invitations lead to {{.address}}, which is not where you are now. If that address only takes webhooks, set “dashboard_url” in relevo.yaml."
  es: "Los enlaces de las alertas y las invitaciones llevan a {{.address}}, que no es donde estás ahora. Si esa dirección solo recibe webhooks, define «dashboard_url» en relevo.yaml."
alerts.channel_email: {en: "E-mail", es: "Correo electrónico"}
alerts.channel_failing: {en: "Failing", es: "Falla"}
alerts.channel_untried: {en: "Not used yet", es: "Aún sin usar"}
alerts.channel_failed: {en: "The last try failed {{.ago}}:", es: "El último intento falló {{.ago}}:"}
alerts.channel_sent: {en: "Last sent {{.ago}}.", es: "Último envío {{.ago}}."}
alerts.channel_waiting:
  en1: "One message is waiting."
  en: "{{.count}} messages are waiting."
  es1: "Hay un aviso en espera."
  es: "Hay {{.count}} avisos en espera."
reason.alert_over: {en: "This alert has already resolved.", es: "Esta alerta ya se ha resuelto."}
reason.no_channel: {en: "There is no webhook or e-mail to test.", es: "No hay webhook ni correo que probar."}

runbook.title: {en: "What to do about each alert", es: "Qué hacer ante cada alerta"}
runbook.subtitle:
  en: "What each one means, the steps to take, and when it fires under the running config."
  es: "Qué significa cada una, qué pasos dar y cuándo salta con la configuración actual."
runbook.threshold: {en: "Fires", es: "Salta"}
runbook.off: {en: "never: it is off", es: "nunca: está desactivada"}
runbook.at_once: {en: "at once", es: "de inmediato"}
runbook.over: {en: "above {{.over}}", es: "por encima de {{.over}}"}
runbook.within: {en: "{{.over}} before", es: "{{.over}} antes"}

# Each kind has a name, a title, a meaning, its steps (split at " | ") and a sentence on what was measured.
alert.key_conflict: {en: "Reused key", es: "Clave reutilizada"}
alert.key_conflict.title:
  en: "{{.system}} reused an id with other data"
  es: "{{.system}} reutilizó un identificador con otros datos"
alert.key_conflict.meaning:
  en: "An event came with the id of an earlier one but with other data, or about another record under a used id. It was set aside, and nothing was sent."
  es: "Llegó un evento con el identificador de otro anterior pero con otros datos, o sobre otro registro con un identificador ya usado. Se apartó y no se envió nada."
alert.key_conflict.steps:
  en: "Open the dead letter and compare it with the first event. | If it is a new fact, a manager replays it as a new event. If not, discard it. | If it is another record, have it made again with a fresh id, or enter it by hand, and discard this one. | If only a field such as a timestamp differs, add it to the source’s “ignore”."
  es: "Abre el mensaje apartado y compáralo con el primer evento. | Si es un hecho nuevo, un responsable lo reenvía como evento nuevo. Si no, descártalo. | Si es otro registro, haz que se cree de nuevo con otro identificador, o introdúcelo a mano, y descarta este. | Si solo cambia un campo como la hora, añádelo a «ignore» en el origen."
reason.alert_key_conflict: {en: "Events set aside for this: {{.value}}.", es: "Eventos apartados por ello: {{.value}}."}

alert.contract_drift: {en: "Unexpected answers", es: "Respuestas inesperadas"}
alert.contract_drift.title:
  en: "{{.system}} answers in an unexpected form"
  es: "{{.system}} responde de una forma inesperada"
alert.contract_drift.meaning:
  en: "The system said yes, but its answer is not what the config expects. The write may have been made, or refused."
  es: "El sistema dijo que sí, pero su respuesta no es la que espera la configuración. Puede que el cambio se haya hecho, o que lo haya rechazado."
alert.contract_drift.steps:
  en: "Open a dead letter and read the answer. If many are coming, pause the system. | Have the system or the step’s “expect” put right, and reload the config. | Replay the dead letters: a write’s stored answer is checked again, and not sent twice."
  es: "Abre un mensaje apartado y lee la respuesta. Si llegan muchos, pon el sistema en pausa. | Haz que corrijan el sistema o el «expect» del paso, y recarga la configuración. | Reenvía los mensajes apartados: se vuelve a comprobar la respuesta guardada, sin enviar nada dos veces."
reason.alert_contract_drift:
  en: "Deliveries set aside for this: {{.value}}."
  es: "Entregas apartadas por ello: {{.value}}."

alert.dead_letters: {en: "Dead letters", es: "Mensajes apartados"}
alert.dead_letters.title:
  en: "Dead letters for {{.system}} need a person"
  es: "Hay mensajes apartados de {{.system}} que necesitan a alguien"
alert.dead_letters.meaning:
  en: "Some events could not go on, and wait for someone to decide."
  es: "Algunos eventos no pudieron continuar y esperan a que alguien decida."
alert.dead_letters.steps:
  en: "Open the dead letters: each says what happened and what can be done. | Put the cause right and replay one. If it goes through, replay the rest in bulk. | Discard, with a reason, what should never be sent."
  es: "Abre los mensajes apartados: cada uno dice qué pasó y qué se puede hacer. | Corrige la causa y reenvía uno. Si pasa, reenvía el resto en bloque. | Descarta, con un motivo, lo que no deba enviarse."
reason.alert_dead_letters: {en: "Open dead letters: {{.value}}.", es: "Mensajes apartados abiertos: {{.value}}."}

alert.oldest_waiting: {en: "Long wait", es: "Espera larga"}
alert.oldest_waiting.title:
  en: "Orders are waiting too long for {{.system}}"
  es: "Hay pedidos esperando demasiado a {{.system}}"
alert.oldest_waiting.meaning:
  en: "A delivery has been unfinished for too long. The system may look fine and still be falling behind."
  es: "Una entrega lleva demasiado tiempo sin terminar. El sistema puede parecer sano y aun así ir con retraso."
alert.oldest_waiting.steps:
  en: "Open the oldest waiting order: its trace says what it waits for. | If that is a forgotten pause, resume it on the Systems page. If the system is failing, call its owner. | If customers will notice, export the affected orders from the Systems page."
  es: "Abre el pedido que más lleva esperando: su historial dice a qué espera. | Si es una pausa olvidada, reanúdala en Sistemas. Si el sistema falla, llama a quien lo lleva. | Si los clientes lo van a notar, exporta los pedidos afectados desde Sistemas."
reason.alert_oldest_waiting:
  en: "The oldest has waited {{.value}}; the limit is {{.over}}."
  es: "El más antiguo lleva {{.value}} esperando; el límite es {{.over}}."

alert.queue_depth: {en: "Long queue", es: "Cola larga"}
alert.queue_depth.title: {en: "The queue for {{.system}} is long", es: "La cola de {{.system}} es larga"}
alert.queue_depth.meaning:
  en: "Work is arriving faster than the system takes it. Nothing is lost while it waits."
  es: "El trabajo llega más deprisa de lo que el sistema lo acepta. Mientras espera no se pierde nada."
alert.queue_depth.steps:
  en: "See on the Systems page whether it is paused, failing or only slow. | If it is healthy and the queue shrinks, wait. | If the queue grows, agree on a higher “concurrency” or “rate” with its owner, and reload the config."
  es: "Mira en Sistemas si está en pausa, falla o solo va lento. | Si está sano y la cola baja, espera. | Si la cola crece, acuerda con quien lo lleva subir «concurrency» o «rate», y recarga la configuración."
reason.alert_queue_depth:
  en: "Deliveries waiting: {{.value}}; the limit is {{.over}}."
  es: "Entregas en espera: {{.value}}; el límite es {{.over}}."

alert.retry_rate: {en: "Many retries", es: "Muchos reintentos"}
alert.retry_rate.title:
  en: "Many calls to {{.system}} have to be repeated"
  es: "Hay que repetir muchas llamadas a {{.system}}"
alert.retry_rate.meaning:
  en: "A large share of the last five minutes’ calls were retries. This often comes before an outage."
  es: "Buena parte de las llamadas de los últimos cinco minutos fueron reintentos. Suele anunciar una caída."
alert.retry_rate.steps:
  en: "Read the last errors on the Systems page. | If it asks for pauses, lower its “rate”. If it times out, tell its owner. | If the retries make it worse, pause it."
  es: "Lee los últimos errores en Sistemas. | Si pide pausas, baja su «rate». Si no responde a tiempo, avisa a quien lo lleva. | Si los reintentos lo empeoran, ponlo en pausa."
reason.alert_retry_rate:
  en: "{{.value}} of the last five minutes’ calls were retries; the limit is {{.over}}."
  es: "El {{.value}} de las llamadas de los últimos cinco minutos fueron reintentos; el límite es el {{.over}}."

alert.breaker_open: {en: "System down", es: "Sistema caído"}
alert.breaker_open.title: {en: "{{.system}} is down", es: "{{.system}} está caído"}
alert.breaker_open.meaning:
  en: "Several calls failed in a row, so Relevo holds the rest and tries one now and then. Nothing is lost."
  es: "Fallaron varias llamadas seguidas, así que Relevo retiene las demás y prueba con una de vez en cuando. No se pierde nada."
alert.breaker_open.steps:
  en: "Read the last errors on the Systems page, and tell the system’s owner. | If it refuses the credentials, put them right and reload the config. | Sending starts again by itself, or at once with “Try now”. Afterwards, look for dead letters."
  es: "Lee los últimos errores en Sistemas y avisa a quien lo lleva. | Si rechaza las credenciales, corrígelas y recarga la configuración. | Los envíos se reanudan solos, o al momento con «Probar ahora». Después, mira si hay mensajes apartados."
reason.alert_breaker_open:
  en: "It has been failing for {{.value}}. Its orders wait, and none is lost."
  es: "Lleva {{.value}} fallando. Sus pedidos esperan y no se pierde ninguno."
reason.alert_breaker_untried:
  en: "It began to fail {{.value}} ago. Nothing is waiting for it, so Relevo doesn’t know whether it is back."
  es: "Empezó a fallar hace {{.value}}. No hay nada esperándolo, así que Relevo no sabe si ha vuelto."

alert.rejected_requests: {en: "Rejected requests", es: "Peticiones rechazadas"}
alert.rejected_requests.title:
  en: "Requests for {{.system}} are being turned away"
  es: "Se están rechazando peticiones de {{.system}}"
alert.rejected_requests.meaning:
  en: "Many requests failed their signature, address or size check. If they are the sender’s own, its events are not stored."
  es: "Muchas peticiones no superaron la comprobación de firma, dirección o tamaño. Si son del propio origen, sus eventos no se están guardando."
alert.rejected_requests.steps:
  en: "Read the reason and the address on the Receiver page. | If it is the sender, put the secret, the clock or the allowed addresses right, and have it send again. | If it is a stranger, nothing was stored: block it at the proxy if it goes on."
  es: "Lee el motivo y la dirección en Receptor. | Si es el origen, corrige el secreto, el reloj o las direcciones permitidas, y haz que lo envíe de nuevo. | Si es un extraño, no se guardó nada: bloquéalo en el proxy si insiste."
reason.alert_rejected_requests:
  en: "Rejected in the last five minutes: {{.value}}; the limit is {{.over}}."
  es: "Rechazadas en los últimos cinco minutos: {{.value}}; el límite es {{.over}}."

alert.silence: {en: "Silent sender", es: "Origen en silencio"}
alert.silence.title: {en: "{{.system}} has gone silent", es: "{{.system}} no envía nada"}
alert.silence.meaning:
  en: "No event has come for longer than the source’s “silence”. Senders switch off hooks that fail, often without saying so."
  es: "No llega ningún evento desde hace más de lo que marca «silence». Los orígenes desactivan los webhooks que fallan, a menudo sin avisar."
alert.silence.steps:
  en: "See on the Receiver page whether requests are being rejected. | In the sender’s own settings, check that the webhook is still there and switched on. | Have it send the missing time again, or run a reconciliation over it."
  es: "Mira en Receptor si se están rechazando peticiones. | En los ajustes del origen, comprueba que el webhook sigue ahí y activado. | Haz que reenvíe el periodo perdido, o lanza una conciliación sobre él."
reason.alert_silence:
  en: "Nothing has arrived for {{.value}}; the limit is {{.over}}."
  es: "No llega nada desde hace {{.value}}; el límite es {{.over}}."

alert.loop: {en: "Loop", es: "Bucle"}
alert.loop.title:
  en: "Events from {{.system}} may be going round in a loop"
  es: "Los eventos de {{.system}} pueden estar dando vueltas en bucle"
alert.loop.meaning:
  en: "One record was delivered many times in five minutes. A write may be causing a webhook that causes the write again."
  es: "Un mismo registro se entregó muchas veces en cinco minutos. Puede que un cambio provoque un webhook que vuelve a provocar el cambio."
alert.loop.steps:
  en: "Open the record’s trace, and see whether the same change keeps coming back. | Pause the flow on the Systems page. | Add “skip_unchanged: true” to the step, reload the config, and resume."
  es: "Abre el historial del registro y mira si vuelve siempre el mismo cambio. | Pon el flujo en pausa en Sistemas. | Añade «skip_unchanged: true» al paso, recarga la configuración y reanuda."
reason.alert_loop:
  en: "One record had {{.value}} events in five minutes; the limit is {{.over}}."
  es: "Un registro tuvo {{.value}} eventos en cinco minutos; el límite es {{.over}}."

alert.secret_expiring: {en: "Expiring secret", es: "Secreto a punto de caducar"}
alert.secret_expiring.title: {en: "A secret of {{.system}} is running out", es: "Caduca un secreto de {{.system}}"}
alert.secret_expiring.meaning:
  en: "The secret that a sender signs with, or a system’s client certificate, is about to stop counting."
  es: "El secreto con el que firma un origen, o el certificado de cliente de un sistema, está a punto de dejar de valer."
alert.secret_expiring.steps:
  en: "Add the new secret or certificate to the config, and reload it. | Give the new secret to the sender. | When the Receiver page shows it in use, remove the old one."
  es: "Añade el secreto o el certificado nuevo a la configuración y recárgala. | Pon el secreto nuevo en el origen. | Cuando Receptor muestre que se usa, quita el antiguo."
reason.alert_secret_expiring: {en: "It stops counting in {{.value}}.", es: "Deja de valer dentro de {{.value}}."}
reason.alert_secret_expired: {en: "It stopped counting {{.value}} ago.", es: "Dejó de valer hace {{.value}}."}

alert.job_failed: {en: "Failed task", es: "Tarea fallida"}
alert.job_failed.title:
  en: "One of Relevo’s own tasks is failing: {{.system}}"
  es: "Falla una tarea del propio Relevo: {{.system}}"
alert.job_failed.meaning:
  en: "A background task failed, a way of sending alerts is failing, or a node refused a new config."
  es: "Falló una tarea de fondo, falla una vía de aviso o un nodo rechazó una configuración nueva."
alert.job_failed.steps:
  en: "For “alerts.webhook”, “alerts.teams” or “alerts.email”, read the error on the Alerts page, put it right and send a test. | For “config on …”, run “relevo check” on that machine, put the file right and reload it. | For any other, find “a background task failed” in the log. It is tried again by itself."
  es: "Si es «alerts.webhook», «alerts.teams» o «alerts.email», lee el error en Alertas, corrígelo y envía una prueba. | Si es «config on …», ejecuta «relevo check» en esa máquina, corrige el archivo y recárgalo. | Si es otra, busca «a background task failed» en el registro. Se reintenta sola."
reason.alert_job_failed: {en: "Failures in a row: {{.value}}.", es: "Fallos seguidos: {{.value}}."}

alert.run_inconclusive: {en: "Inconclusive reconciliation", es: "Conciliación sin conclusión"}
alert.run_inconclusive.title:
  en: "The reconciliation {{.system}} could not finish"
  es: "La conciliación {{.system}} no pudo terminar"
alert.run_inconclusive.meaning:
  en: "A run could not read one side in full, so it proposed nothing. Differences may be going unseen."
  es: "Una ejecución no pudo leer uno de los lados entero, así que no propuso nada. Puede haber diferencias sin detectar."
alert.run_inconclusive.steps:
  en: "Open the run: it says which side failed, and why. | Put that right, or wait for the system to come back. | Start a run. The alert ends with the first that completes."
  es: "Abre la ejecución: dice qué lado falló y por qué. | Corrígelo o espera a que el sistema vuelva. | Lanza una ejecución. La alerta termina con la primera que se complete."
reason.alert_run_inconclusive:
  en: "Inconclusive runs in a row: {{.value}}."
  es: "Ejecuciones seguidas sin conclusión: {{.value}}."

alert.corrections_waiting: {en: "Waiting corrections", es: "Correcciones en espera"}
alert.corrections_waiting.title:
  en: "Corrections are waiting for a manager: {{.system}}"
  es: "Hay correcciones esperando a un responsable: {{.system}}"
alert.corrections_waiting.meaning:
  en: "A proposed repair has had no decision for too long, so the systems still disagree."
  es: "Una reparación propuesta lleva demasiado tiempo sin decisión, así que los sistemas siguen sin coincidir."
alert.corrections_waiting.steps:
  en: "Ask a manager to open the Corrections page. | They approve or reject each one. Nobody may approve their own edit or upload."
  es: "Pide a un responsable que abra Correcciones. | Debe aprobar o rechazar cada una. Nadie puede aprobar su propia edición o su propio archivo."
reason.alert_corrections_waiting:
  en: "The oldest has waited {{.value}}; the limit is {{.over}}."
  es: "La más antigua lleva {{.value}} esperando; el límite es {{.over}}."

alert.approval_awaited: {en: "Approval awaited", es: "Falta una aprobación"}
alert.approval_awaited.title:
  en: "Another manager’s approval is needed: {{.system}}"
  es: "Hace falta la aprobación de otro responsable: {{.system}}"
alert.approval_awaited.meaning:
  en: "A manager has approved a correction whose amount calls for more than one. Nothing is sent until the others do."
  es: "Un responsable ha aprobado una corrección que, por su importe, necesita a más de uno. No se envía nada hasta que la aprueben los demás."
alert.approval_awaited.steps:
  en: "Open the correction. It says who has approved it, and who else can. | Another manager approves or rejects it."
  es: "Abre la corrección. Dice quién la ha aprobado y quién más puede hacerlo. | Otro responsable la aprueba o la rechaza."
reason.alert_approval_awaited:
  en: "Corrections that wait for it: {{.value}}."
  es: "Correcciones que la esperan: {{.value}}."

alert.name_missing: {en: "Name missing", es: "Falta un nombre"}
alert.name_missing.title: {en: "The config must say what became of “{{.name}}”", es: "La configuración debe decir qué ha sido de «{{.name}}»"}
alert.name_missing.meaning:
  en: "A source, system or flow has left the config, and a new one may be the same under another name. The new one’s writes wait, so that nothing is sent twice."
  es: "Un origen, sistema o flujo ha salido de la configuración, y uno nuevo podría ser el mismo con otro nombre. Los envíos del nuevo esperan para que nada se envíe dos veces."
alert.name_missing.steps:
  en: "If it was renamed, add `was: OLD_NAME` to the new one. | If it is gone on purpose, list it under `retired`. | Reload the config. What waited goes on within a minute."
  es: "Si solo cambió de nombre, añade `was: NOMBRE_ANTERIOR` al nuevo. | Si se quitó a propósito, ponlo en `retired`. | Recarga la configuración. Lo que esperaba sigue en menos de un minuto."

alert.database_behind: {en: "Database went back", es: "La base de datos ha retrocedido"}
alert.database_behind.title: {en: "The database has lost recent work", es: "La base de datos ha perdido trabajo reciente"}
alert.database_behind.meaning:
  en: "Work that Relevo had stored is no longer in its database, as after a switch to a replica that was behind. Every system is paused, so that nothing is sent twice."
  es: "Parte de lo que Relevo había guardado ya no está en su base de datos, como tras pasar a una réplica atrasada. Todos los sistemas están en pausa para que nada se envíe dos veces."
alert.database_behind.steps:
  en: "Have the senders send the lost time again, if they can. | Resume each system on the Systems page, and work through the dead letters whose outcome is unknown. | Run the reconciliations over the lost time, and do again any erasure, discard or change to users made in it."
  es: "Pide a los orígenes que reenvíen el tiempo perdido, si pueden. | Reanuda cada sistema en Sistemas y revisa los mensajes apartados de resultado desconocido. | Concilia el tiempo perdido y repite los borrados, descartes y cambios de usuarios hechos en él."
reason.alert_database_behind:
  en: "Systems that stay paused until someone resumes them: {{.value}}."
  es: "Sistemas en pausa hasta que alguien los reanude: {{.value}}."

alert.deadline_missed: {en: "Missed deadline", es: "Plazo vencido"}
alert.deadline_missed.title: {en: "Deadline missed: {{.name}}", es: "Plazo vencido: {{.name}}"}
alert.deadline_missed.meaning:
  en: "Some orders have not reached a milestone in the time allowed. Nothing need have failed: an order may never have been picked."
  es: "Algunos pedidos no han alcanzado un hito en el tiempo previsto. Puede que nada haya fallado: quizá nadie preparó el pedido."
alert.deadline_missed.steps:
  en: "Open each order: it says what it waits for, and which systems have it. | If it is set aside or in a queue, see to that. If every system has it, ask whoever does the next step. | Tell the customer if they will notice. It clears by itself once Relevo hears that the order got there, or was cancelled."
  es: "Abre cada pedido: dice a qué espera y qué sistemas lo tienen. | Si está apartado o en una cola, resuélvelo. Si todos los sistemas lo tienen, pregunta a quien hace el paso siguiente. | Avisa al cliente si lo va a notar. Se resuelve solo cuando Relevo sabe que el pedido lo ha alcanzado o se ha cancelado."
reason.alert_deadline_missed: {en: "Late now: {{.value}}.", es: "Con retraso ahora: {{.value}}."}
reason.alert_deadline_missed_many: {en: "Late now: more than {{.value}}.", es: "Con retraso ahora: más de {{.value}}."}

alert.receiver_stopped: {en: "Receiver stopped", es: "Receptor detenido"}
alert.receiver_stopped.title: {en: "The receiver is stopped", es: "El receptor está detenido"}
alert.receiver_stopped.meaning:
  en: "An admin has stopped the receiver, so no webhook is stored. Senders are told to try again later, and not all of them do."
  es: "Un administrador ha detenido el receptor, así que no se guarda ningún webhook. Se pide a los remitentes que reintenten, y no todos lo hacen."
alert.receiver_stopped.steps:
  en: "Start it on the Receiver page. To hold events without losing them, pause their source instead. | For each sender that doesn’t retry, or has given up, have it send that time again, or run a reconciliation over it. | Check in each sender’s settings that its webhook is still switched on."
  es: "Inícialo en Receptor. Para retener eventos sin perderlos, pausa su origen. | Si un remitente no reintenta o ya ha desistido, haz que reenvíe ese periodo o lanza una conciliación sobre él. | Comprueba en los ajustes de cada remitente que su webhook sigue activado."
reason.alert_receiver_stopped: {en: "Webhooks turned away: {{.count}}.", es: "Webhooks no admitidos: {{.count}}."}
stop.retries: {en: "{{.system}} retries for about {{.span}}.", es: "{{.system}} reintenta durante {{.span}}, aproximadamente."}
stop.no_retries:
  en: "{{.system}} is not known to retry, so its events may be lost."
  es: "No consta que {{.system}} reintente, así que sus eventos pueden perderse."
stop.gave_up:
  en: "{{.system}} retries for only {{.span}}, so it has given up on the first ones."
  es: "{{.system}} solo reintenta durante {{.span}}, así que ya ha desistido de los primeros."
