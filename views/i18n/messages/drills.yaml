drills.title: {en: "Drills", es: "Simulacros"}
drills.subtitle:
  en: "Watch things go wrong on purpose, and see that every order still arrives once."
  es: "Provoca fallos a propósito y comprueba que cada pedido sigue llegando una sola vez."
drills.start_all: {en: "Run all drills", es: "Ejecutar todos los simulacros"}
drills.start: {en: "Run", es: "Ejecutar"}
drills.harmless:
  en: "They take under a minute, with pretend systems and a database of their own. No real data is touched."
  es: "Tardan menos de un minuto, con sistemas simulados y una base de datos propia. No tocan ningún dato real."
drills.again: {en: "Run it again", es: "Repetirlo"}
drills.now: {en: "Now:", es: "Ahora:"}
drills.progress: {en: "Running: {{.ended}} of {{.total}} finished.", es: "En marcha: {{.ended}} de {{.total}} terminados."}
drills.refresh: {en: "Refresh", es: "Actualizar"}
drills.started_by: {en: "Started by {{.who}}: {{.when}}.", es: "Iniciado por {{.who}}: {{.when}}."}
drills.not_run: {en: "The drills could not run.", es: "No se han podido ejecutar los simulacros."}
drills.failed_advice:
  en: "No real order was affected. Run it again, and if it fails again, show its story to whoever runs Relevo."
  es: "No afecta a ningún pedido real. Repítelo y, si vuelve a fallar, enseña sus pasos a quien administra Relevo."
drills.all_passed:
  en: "All {{.count}} drills passed."
  en1: "The drill passed."
  es: "Los {{.count}} simulacros se han superado."
  es1: "El simulacro se ha superado."
drills.some_failed:
  en: "{{.count}} drills failed."
  en1: "One drill failed."
  es: "Han fallado {{.count}} simulacros."
  es1: "Ha fallado un simulacro."
drills.story: {en: "Step by step ({{.span}})", es: "Paso a paso ({{.span}})"}
drills.expected: {en: "Expected", es: "Esperado"}
drills.found: {en: "Found", es: "Encontrado"}
drills.compared: {en: "expected {{.expected}}; found {{.found}}", es: "esperado: {{.expected}}; encontrado: {{.found}}"}
drills.cut_short: {en: "The drill could not go on: {{.detail}}", es: "El simulacro no pudo continuar: {{.detail}}"}

drill_state.waiting: {en: "Waiting", es: "En espera"}
drill_state.running: {en: "Running", es: "En marcha"}
drill_state.passed: {en: "Passed", es: "Superado"}
drill_state.failed: {en: "Failed", es: "Fallido"}
drill_aspect.systems: {en: "Final state of the systems", es: "Estado final de los sistemas"}
drill_aspect.answer: {en: "Answer to the shop", es: "Respuesta a la tienda"}
drill_aspect.record: {en: "Idempotency record", es: "Registro de idempotencia"}
drill_aspect.recovery: {en: "Recovery", es: "Recuperación"}

drill.lost-answer: {en: "The ERP saves an order, and its answer is lost", es: "El ERP guarda un pedido y su respuesta se pierde"}
drill.lost-answer.promise:
  en: "Relevo looks for the order instead of sending it again."
  es: "Relevo busca el pedido en lugar de enviarlo otra vez."
drill.duplicates: {en: "The same event arrives many times at once", es: "El mismo evento llega muchas veces a la vez"}
drill.duplicates.promise:
  en: "One is accepted, and the rest are recognised as repeats."
  es: "Se acepta uno y los demás se reconocen como repetidos."
drill.out-of-order: {en: "Events arrive out of order", es: "Los eventos llegan desordenados"}
drill.out-of-order.promise: {en: "Old data never overwrites new data.", es: "Los datos antiguos nunca pisan a los nuevos."}
drill.timeout: {en: "The ERP takes too long to answer", es: "El ERP tarda demasiado en responder"}
drill.timeout.promise:
  en: "The shop is not kept waiting, and the order is not doubled."
  es: "La tienda no tiene que esperar y el pedido no se duplica."
drill.incompatible: {en: "An incompatible message arrives", es: "Llega un mensaje incompatible"}
drill.incompatible.promise:
  en: "It is set aside for a person, and the mended one goes through."
  es: "Se aparta para que lo vea una persona, y el corregido se entrega."
drill.partial-failure: {en: "The ERP succeeds and the CRM fails", es: "El ERP funciona y el CRM falla"}
drill.partial-failure.promise:
  en: "A replay does only the part that is missing."
  es: "Al reenviar solo se hace la parte que falta."
drill.lost-webhook: {en: "The shop never tells of an order", es: "La tienda nunca avisa de un pedido"}
drill.lost-webhook.promise:
  en: "Reconciliation finds it, and a manager approves the correction."
  es: "La conciliación lo encuentra y un responsable aprueba la corrección."
drill.poll: {en: "The ERP ships orders and tells nobody", es: "El ERP envía pedidos y no avisa a nadie"}
drill.poll.promise:
  en: "The poll brings each shipment to the shop once, though the list fails and one shows late."
  es: "La consulta periódica lleva cada envío a la tienda una sola vez, aunque la lista falle y uno aparezca tarde."
drill.killed: {en: "Relevo is killed in the middle of a call", es: "Relevo se cae en mitad de una llamada"}
drill.killed.promise:
  en: "Another node finishes the order, without doubling it."
  es: "Otro nodo termina el pedido sin duplicarlo."

drill_step.send: {en: "The shop sends order {{.order}}.", es: "La tienda envía el pedido {{.order}}."}
drill_step.send_cut:
  en: "The shop sends order {{.order}}. The ERP saves it, and the connection is cut before it answers."
  es: "La tienda envía el pedido {{.order}}. El ERP lo guarda y la conexión se corta antes de que responda."
drill_step.send_slow:
  en: "The shop sends order {{.order}}. The ERP takes longer to save it than Relevo waits."
  es: "La tienda envía el pedido {{.order}}. El ERP tarda en guardarlo más de lo que Relevo espera."
drill_step.send_crm_down:
  en: "The shop sends order {{.order}}. The CRM fails, without saying whether it saved the sale."
  es: "La tienda envía el pedido {{.order}}. El CRM falla sin decir si guardó la venta."
drill_step.send_copies:
  en: "The shop sends {{.count}} copies of order {{.order}} at once, to two Relevo nodes."
  es: "La tienda envía {{.count}} copias del pedido {{.order}} a la vez, a dos nodos de Relevo."
drill_step.send_broken:
  en: "The shop sends order {{.order}} with its total under another name."
  es: "La tienda envía el pedido {{.order}} con el total bajo otro nombre."
drill_step.send_mended:
  en: "The shop mends the message, and sends it with the same key."
  es: "La tienda corrige el mensaje y lo envía con la misma clave."
drill_step.discard: {en: "A person discards the dead letter.", es: "Una persona descarta el mensaje apartado."}
drill_step.newest_first:
  en: "Order {{.order}} was changed twice. Its last change (total {{.total}}) arrives first."
  es: "El pedido {{.order}} cambió dos veces. Su último cambio (total {{.total}}) llega el primero."
drill_step.creation_second:
  en: "Then the order itself arrives (total {{.total}})."
  es: "Después llega el propio pedido (total {{.total}})."
drill_step.older_last:
  en: "Its older change (total {{.total}}) arrives last."
  es: "Su cambio más antiguo (total {{.total}}) llega el último."
drill_step.look_up:
  en: "Relevo can’t know whether the order was saved, so it should look for it."
  es: "Relevo no puede saber si el pedido se guardó, así que debe buscarlo."
drill_step.replay_blindly:
  en: "The CRM is back. Someone asks for a replay without having looked in it."
  es: "El CRM vuelve. Alguien pide reenviar sin haber mirado en él."
drill_step.replay_not_applied:
  en: "A manager confirms that the sale is not in the CRM, and replays it."
  es: "Un responsable confirma que la venta no está en el CRM y la reenvía."
drill_step.never_sent:
  en: "The shop takes order {{.order}}, and its webhook never arrives."
  es: "La tienda recibe el pedido {{.order}} y su aviso no llega."
drill_step.reconcile:
  en: "A person starts a reconciliation of the shop and the ERP."
  es: "Una persona inicia una conciliación de la tienda y el ERP."
drill_step.approve: {en: "A manager approves the correction.", es: "Un responsable aprueba la corrección."}
drill_step.arrives_late: {en: "The lost webhook turns up after all.", es: "El aviso perdido acaba llegando."}
drill_step.kill:
  en: "While the ERP is saving it, Relevo’s process is killed."
  es: "Mientras el ERP lo guarda, se mata el proceso de Relevo."
drill_step.restart: {en: "Another Relevo node starts.", es: "Arranca otro nodo de Relevo."}
drill_step.freeze:
  en: "That node freezes while sending order {{.order}}, which never reaches the ERP. A third takes over."
  es: "Ese nodo se congela al enviar el pedido {{.order}}, que no llega al ERP. Un tercero toma el relevo."
drill_step.thaw:
  en: "The frozen node wakes in the middle of its successor’s call. It must not interfere."
  es: "El nodo congelado despierta en mitad de la llamada de su sucesor. No debe interferir."
drill_step.repeat: {en: "The shop sends order {{.order}} once more.", es: "La tienda envía el pedido {{.order}} una vez más."}
drill_step.send_several: {en: "The shop sends {{.count}} orders.", es: "La tienda envía {{.count}} pedidos."}
drill_step.ship_together:
  en: "The ERP ships {{.count}} of them in the same second, and lists them two to a page."
  es: "El ERP expide {{.count}} en el mismo segundo y los lista de dos en dos."
drill_step.list_down: {en: "Its list of shipments is down when Relevo polls it.", es: "Su lista de envíos está caída cuando Relevo la consulta."}
drill_step.list_back: {en: "An alert has fired. The list comes back.", es: "Ha saltado una alerta. La lista vuelve a funcionar."}
drill_step.ship_late:
  en: "The shipment of order {{.order}} shows late, dated before those that have been read."
  es: "El envío del pedido {{.order}} aparece tarde, con fecha anterior a los ya leídos."
drill_step.pass: {en: "How the pass ends", es: "Cómo termina la pasada"}
drill_step.shop_shipped: {en: "Orders that the shop shows as shipped", es: "Pedidos que la tienda muestra como enviados"}
drill_step.shop_told: {en: "Times the shop was told of a shipment", es: "Veces que se avisó a la tienda de un envío"}
drill_step.final: {en: "The shop, the ERP and the CRM are compared.", es: "Se comparan la tienda, el ERP y el CRM."}
drill_step.next_order: {en: "The shop sends a new order, {{.order}}.", es: "La tienda envía un pedido nuevo, el {{.order}}."}

drill_step.answer: {en: "Answer to the shop", es: "Respuesta a la tienda"}
drill_step.answered_first:
  en: "Orders in the ERP when the shop had its answer"
  es: "Pedidos en el ERP cuando la tienda tuvo respuesta"
drill_step.told_accepted: {en: "Answers that say “accepted”", es: "Respuestas que dicen «aceptado»"}
drill_step.told_duplicate: {en: "Answers that say “duplicate”", es: "Respuestas que dicen «repetido»"}
drill_step.events_named: {en: "Different events named in the answers", es: "Eventos distintos citados en las respuestas"}
drill_step.erp_orders: {en: "Copies of order {{.order}} in the ERP", es: "Copias del pedido {{.order}} en el ERP"}
drill_step.crm_sales: {en: "Sales for order {{.order}} in the CRM", es: "Ventas del pedido {{.order}} en el CRM"}
drill_step.erp_total: {en: "Total in the ERP, against the shop’s", es: "Total en el ERP, frente al de la tienda"}
drill_step.crm_amount: {en: "Amount in the CRM, against the order as placed", es: "Importe en el CRM, frente al pedido original"}
drill_step.erp_calls: {en: "Times the ERP was asked to create an order", es: "Veces que se pidió al ERP crear un pedido"}
drill_step.erp_old_writes: {en: "Times the ERP was sent the older total", es: "Veces que se envió al ERP el total antiguo"}
drill_step.erp_searched: {en: "The ERP was searched for the order", es: "Se buscó el pedido en el ERP"}
drill_step.first_call: {en: "How the first call ended", es: "Cómo acabó la primera llamada"}
drill_step.died_of: {en: "What ended the process", es: "Qué acabó con el proceso"}
drill_step.record: {en: "Its idempotency record", es: "Su registro de idempotencia"}
drill_step.references:
  en: "Ids in the answer, against the ERP’s and CRM’s"
  es: "Códigos en la respuesta, frente a los del ERP y el CRM"
drill_step.letters: {en: "Open dead letters", es: "Mensajes apartados abiertos"}
drill_step.request: {en: "The request is", es: "La petición queda"}
drill_step.corrections: {en: "Corrections proposed", es: "Correcciones propuestas"}
drill_step.correction: {en: "The correction is", es: "La corrección queda"}

drill_word.none: {en: "none", es: "ninguno"}
drill_word.yes: {en: "yes", es: "sí"}
drill_word.no: {en: "no", es: "no"}
drill_word.accepted: {en: "accepted", es: "aceptado"}
drill_word.duplicate: {en: "duplicate", es: "repetido"}
drill_word.invalid: {en: "invalid", es: "no válido"}
drill_word.waiting: {en: "waiting", es: "en espera"}
drill_word.done: {en: "done", es: "hecho"}
drill_word.failed: {en: "failed", es: "fallido"}
drill_word.skipped: {en: "skipped", es: "omitido"}
drill_word.dead: {en: "set aside", es: "apartado"}
drill_word.allowed: {en: "allowed", es: "admitida"}
drill_word.stopped: {en: "stopped", es: "bloqueada"}
drill_word.missing: {en: "missing", es: "falta"}
drill_word.applied: {en: "applied", es: "aplicada"}
drill_word.invalid_event: {en: "invalid event", es: "evento no válido"}
drill_word.outcome_unknown: {en: "outcome unknown", es: "resultado desconocido"}
drill_word.connection_cut: {en: "connection cut", es: "conexión cortada"}
drill_word.timed_out: {en: "timed out", es: "tiempo agotado"}
drill_word.worker_lost: {en: "node lost", es: "nodo perdido"}

faults.title: {en: "Practise on the demo", es: "Practica con la demo"}
faults.subtitle:
  en: "Make one of this demo’s systems misbehave, see what the other pages say, and then heal it."
  es: "Haz fallar un sistema de esta demo, mira qué dicen las demás páginas y después repáralo."
faults.runbook: {en: "Open the runbook", es: "Abrir la guía de actuación"}
faults.shop: {en: "Shop", es: "Tienda"}
faults.erp: {en: "ERP", es: "ERP"}
faults.crm: {en: "CRM", es: "CRM"}
faults.heal: {en: "Heal", es: "Reparar"}
fault.healthy: {en: "Healthy", es: "Funciona"}
fault.healthy_means:
  en: "It works, apart from the demo’s passing mishaps."
  es: "Funciona, salvo por los tropiezos pasajeros de la demo."
fault.slow: {en: "Slow", es: "Lento"}
fault.slow_means:
  en: "It does the work, but answers after Relevo has stopped waiting."
  es: "Hace el trabajo, pero responde cuando Relevo ya no espera."
fault.down: {en: "Down", es: "Caído"}
fault.down_means:
  en: "It fails every call from Relevo, and saves nothing."
  es: "Falla en todas las llamadas de Relevo y no guarda nada."
fault.throttled: {en: "Throttled", es: "Saturado"}
fault.throttled_means:
  en: "It asks Relevo to come back later. Work waits, and goes on once it is healed."
  es: "Pide a Relevo que vuelva más tarde. El trabajo espera y sigue cuando se repara."
fault.forgetful: {en: "Forgetful", es: "Olvidadizo"}
fault.forgetful_means:
  en: "It confirms what it is sent, and keeps nothing. Only a reconciliation of this system can notice."
  es: "Confirma lo que recibe y no guarda nada. Solo una conciliación de este sistema puede notarlo."
fault.forgetful_shop:
  en: "It takes orders, and loses their webhooks. Reconciliation will propose corrections."
  es: "Acepta pedidos y pierde sus avisos. La conciliación propondrá correcciones."
fault.changed_contract: {en: "Changed contract", es: "Contrato cambiado"}
fault.changed_contract_means:
  en: "It answers in another shape, as after an upgrade that nobody announced."
  es: "Responde con otro formato, como tras una actualización que nadie anunció."

reason.drills_under_way:
  en: "Drills are already running on this node. Wait for them to finish."
  es: "Ya hay simulacros en marcha en este nodo. Espera a que terminen."
reason.drills_need_postgres:
  en: "Drills can’t run here. They start a PostgreSQL of their own, so as never to touch yours, and this machine or container lacks its programs. Run “relevo drill” on a computer that has PostgreSQL installed."
  es: "Aquí no se pueden ejecutar simulacros. Arrancan un PostgreSQL propio para no tocar nunca el tuyo, y esta máquina o contenedor no tiene sus programas. Ejecuta «relevo drill» en un equipo con PostgreSQL instalado."
reason.drills_not_offered: {en: "This node was started without drills.", es: "Este nodo se inició sin simulacros."}
audit.area_drill: {en: "Drills", es: "Simulacros"}
action.drill.start: {en: "{{.actor}} started drills.", es: "{{.actor}} inició simulacros."}
action.drill.fault: {en: "{{.actor}} made a pretend system misbehave.", es: "{{.actor}} hizo fallar un sistema simulado."}
action.drill.heal: {en: "{{.actor}} healed a pretend system.", es: "{{.actor}} reparó un sistema simulado."}
