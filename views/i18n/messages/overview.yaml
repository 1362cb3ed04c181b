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
overview.tell_owner:
  en: "Its orders are safe in the queue. If this lasts, tell {{.owner}}."
  es: "Sus pedidos están a salvo en la cola. Si sigue así, avisa a {{.owner}}."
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
