# What is sent by mail, to a webhook and to Teams.
news.firing: {en: "[firing] {{.title}}", es: "[activa] {{.title}}"}
news.resolved: {en: "[resolved] {{.title}}", es: "[resuelta] {{.title}}"}
news.ended: {en: "This has ended.", es: "Ya ha terminado."}
news.about: {en: "It is about", es: "Afecta a"}
news.since_last: {en: "New since the last message", es: "Nuevos desde el último aviso"}
news.runbook: {en: "More about this alert", es: "Más sobre esta alerta"}
news.nameless: {en: "An event with no number", es: "Un evento sin número"}
news.more: {en: "and {{.count}} more", es: "y {{.count}} más"}
news.test: {en: "[test] Relevo can reach you here", es: "[prueba] Relevo puede avisarte aquí"}
news.test_more:
  en: "Nothing is wrong. Someone asked for this test on the Alerts page:"
  es: "No pasa nada. Alguien pidió esta prueba en la página de Alertas:"

digest.title:
  en: "Relevo digest, {{.date}}: {{.count}} things need a person"
  es: "Resumen de Relevo, {{.date}}: {{.count}} asuntos requieren atención"
  en1: "Relevo digest, {{.date}}: one thing needs a person"
  es1: "Resumen de Relevo, {{.date}}: un asunto requiere atención"
digest.title_calm: {en: "Relevo digest, {{.date}}: nothing needs a person", es: "Resumen de Relevo, {{.date}}: nada requiere atención"}
digest.waiting:
  en: "{{.system}}: {{.count}}, the oldest since {{.since}}"
  es: "{{.system}}: {{.count}}, lo más antiguo desde {{.since}}"
digest.none_waiting: {en: "Nothing is in any queue.", es: "No hay nada en ninguna cola."}
digest.yesterday: {en: "Yesterday, {{.date}}", es: "Ayer, {{.date}}"}
digest.accepted: {en: "Events accepted: {{.count}}", es: "Eventos aceptados: {{.count}}"}
digest.delivered: {en: "Deliveries done: {{.count}}", es: "Entregas hechas: {{.count}}"}
digest.dead: {en: "Set aside: {{.count}}", es: "Apartados: {{.count}}"}
digest.rejected: {en: "Webhooks turned away: {{.count}}", es: "Webhooks no admitidos: {{.count}}"}
