overview.title: {en: "Overview", es: "Resumen"}
overview.calm:
  en: "Nothing needs a person right now."
  es: "Ahora mismo nada requiere atención."
overview.attention: {en: "Needs a person", es: "Requiere atención"}
overview.all_letters:
  en: "All {{.count}} dead letters"
  es: "Ver los {{.count}} mensajes apartados"
  en1: "See the dead letter"
  es1: "Ver el mensaje apartado"
overview.trouble:
  en: "{{.count}} dead letters · the oldest {{.ago}}"
  es: "{{.count}} mensajes apartados · el más antiguo, {{.ago}}"
  en1: "1 dead letter · {{.ago}}"
  es1: "1 mensaje apartado · {{.ago}}"
overview.calm_more:
  en: "No alert is firing, nothing is set aside, late or paused, and no webhook is being turned away."
  es: "No hay alertas activas, nada apartado, con retraso ni en pausa, y no se está rechazando ningún webhook."
overview.tell_owner: {en: "If this lasts, tell {{.owner}}.", es: "Si sigue así, avisa a {{.owner}}."}
overview.queued:
  en: "{{.count}} deliveries are safe in the queue."
  es: "Hay {{.count}} entregas a salvo en la cola."
  en1: "1 delivery is safe in the queue."
  es1: "Hay 1 entrega a salvo en la cola."
overview.refusing:
  en: "Webhooks for {{.system}} are being turned away"
  es: "Se están rechazando los webhooks de {{.system}}"
overview.refusing_more:
  en: "The last was {{.ago}}, and none has been accepted since."
  es: "El último fue {{.ago}} y desde entonces no se ha aceptado ninguno."
overview.source_paused: {en: "Events from {{.system}} are paused", es: "Los eventos de {{.system}} están en pausa"}
overview.flow_paused: {en: "The flow “{{.name}}” is paused", es: "El flujo «{{.name}}» está en pausa"}
overview.paused_more:
  en: "Since {{.since}}, its events are stored and not sent on."
  es: "Desde {{.since}}, sus eventos se guardan, pero no se envían."
overview.late: {en: "{{.kind}} that are late: {{.count}}", es: "{{.kind}} con retraso: {{.count}}"}
overview.waiting:
  en: "{{.count}} waiting"
  es: "{{.count}} en espera"
  en1: "1 waiting"
  es1: "1 en espera"
overview.to_approve:
  en: "{{.count}} corrections are waiting for a manager"
  es: "{{.count}} correcciones esperan a un responsable"
  en1: "1 correction is waiting for a manager"
  es1: "1 corrección espera a un responsable"
overview.to_approve_more: {en: "Nothing is sent without approval.", es: "No se envía nada sin aprobación."}
overview.traffic: {en: "Traffic", es: "Tráfico"}
overview.latest: {en: "Latest orders", es: "Últimos pedidos"}
overview.all_orders: {en: "All orders", es: "Todos los pedidos"}
overview.latest_any: {en: "Latest", es: "Lo último"}

metric.accepted: {en: "Accepted", es: "Aceptados"}
metric.delivered: {en: "Delivered", es: "Entregados"}
metric.retried: {en: "Retried", es: "Reintentados"}
metric.duplicate: {en: "Received again", es: "Repetidos"}
metric.dead: {en: "Set aside", es: "Apartados"}
metric.tries: {en: "{{.count}} tries", es: "{{.count}} intentos", en1: "1 try", es1: "1 intento"}
metric.repeats: {en: "{{.count}} repeats", es: "{{.count}} repeticiones", en1: "1 repeat", es1: "1 repetición"}

chart.peak: {en: "Peak {{.value}}", es: "Máximo {{.value}}"}
chart.now: {en: "now", es: "ahora"}
chart.none: {en: "None in this period", es: "Nada en este periodo"}
