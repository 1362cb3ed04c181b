systems.title: {en: "Systems", es: "Sistemas"}
systems.subtitle:
  en: "Where Relevo sends orders, and how each is doing."
  es: "Adónde envía Relevo los pedidos y cómo va cada sistema."
systems.none: {en: "No systems yet", es: "Aún no hay sistemas"}
systems.none_advice:
  en: "Add your ERP or CRM under “systems” in relevo.yaml, and a flow that calls it."
  es: "Añade tu ERP o tu CRM en «systems», dentro de relevo.yaml, y un flujo que lo llame."
systems.waiting: {en: "Waiting", es: "En espera"}
systems.oldest: {en: "Longest wait", es: "Espera más larga"}
systems.calls: {en: "Calls", es: "Llamadas"}
systems.failed: {en: "Failed calls", es: "Llamadas fallidas"}
systems.failed_of: {en: "{{.failed}} of {{.all}}", es: "{{.failed}} de {{.all}}"}
systems.latency: {en: "Average answer time", es: "Tiempo medio de respuesta"}
systems.errors: {en: "Last errors", es: "Últimos errores"}
systems.breaker: {en: "Circuit breaker", es: "Cortacircuitos"}
systems.breaker_closed: {en: "Calls go through", es: "Deja pasar"}
systems.breaker_open: {en: "Holding calls", es: "Retiene llamadas"}
systems.breaker_probing: {en: "Trying one call", es: "Probando"}
systems.breaker_help:
  en: "After several failures in a row, Relevo leaves the system alone for a while, and then tries one call."
  es: "Tras varios fallos seguidos, Relevo deja descansar al sistema y luego prueba con una sola llamada."

health.healthy: {en: "Working", es: "Funciona"}
health.healthy.sentence:
  en: "{{.system}} is answering normally."
  es: "{{.system}} responde con normalidad."
health.idle: {en: "Quiet", es: "Sin actividad"}
health.idle.sentence:
  en: "Nothing has been sent to {{.system}} in the last hour."
  es: "No se ha enviado nada a {{.system}} en la última hora."
health.behind: {en: "Behind", es: "Con retraso"}
health.behind.sentence:
  en: "Some work for {{.system}} has been waiting since {{.since}}."
  es: "Hay envíos a {{.system}} esperando desde {{.since}}."
health.failing: {en: "Unsteady", es: "Inestable"}
health.failing.sentence:
  en: "The last call to {{.system}} failed. Relevo keeps trying."
  es: "La última llamada a {{.system}} falló. Relevo sigue intentándolo."
health.throttled: {en: "Busy", es: "Saturado"}
health.throttled.sentence:
  en: "{{.system}} asked for a pause. Sending starts again {{.in}}."
  es: "{{.system}} pidió una pausa. Los envíos se reanudan {{.in}}."
health.down: {en: "Down", es: "Caído"}
health.down.sentence:
  en: "{{.system}} has been failing since {{.since}}. Next try {{.in}}."
  es: "{{.system}} falla desde {{.since}}. Próximo intento {{.in}}."
health.paused: {en: "Paused", es: "En pausa"}
health.paused.sentence:
  en: "Nothing has been sent to {{.system}} since {{.since}}."
  es: "No se envía nada a {{.system}} desde {{.since}}."
