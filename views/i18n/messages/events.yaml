events.title: {en: "Events", es: "Eventos"}
events.subtitle:
  en: "Everything that has arrived, newest first."
  es: "Todo lo que ha llegado, empezando por lo más reciente."
events.only: {en: "Only those", es: "Solo los"}
events.only_accepted: {en: "Accepted", es: "Aceptados"}
events.only_repeated: {en: "Received again", es: "Repetidos"}
events.only_retried: {en: "Retried", es: "Reintentados"}
events.waiting_for: {en: "Waiting for", es: "Esperando a"}
events.none: {en: "No events yet", es: "Aún no hay eventos"}
events.none_advice:
  en: "Point your shop’s webhooks at Relevo, and its orders will appear here as they arrive."
  es: "Dirige los webhooks de tu tienda a Relevo y sus pedidos aparecerán aquí según lleguen."
events.connect: {en: "Get the address, or try an event", es: "Ver la dirección o probar un evento"}

event.see_trace: {en: "See its trace", es: "Ver su seguimiento"}
event.arrival: {en: "What arrived", es: "Qué llegó"}
event.version: {en: "Version", es: "Versión"}
event.occurred: {en: "Happened", es: "Ocurrió"}
event.key: {en: "Sender’s id", es: "Id del remitente"}
event.correlation: {en: "Correlation id", es: "Id de correlación"}
event.deliveries: {en: "Deliveries", es: "Entregas"}
event.attempts: {en: "Calls", es: "Llamadas"}
event.last_step: {en: "Last step", es: "Último paso"}
event.payload: {en: "Data", es: "Datos"}
event.masked:
  en: "Personal data and secrets are shown as ••••."
  es: "Los datos personales y los secretos se muestran como ••••."
event.purged:
  en: "The data has been cleared out, as it is no longer needed."
  es: "Los datos se han borrado porque ya no hacen falta."

record.title: {en: "Idempotency record", es: "Registro de idempotencia"}
record.purpose:
  en: "If this event arrives again, this record answers, and nothing is done twice."
  es: "Si este evento vuelve a llegar, responde este registro y nada se hace dos veces."
record.none:
  en: "This event holds no key, so a corrected one with the same id will be accepted."
  es: "Este evento no reserva ninguna clave, así que se aceptará uno corregido con el mismo id."
record.holder: {en: "Belongs to", es: "Pertenece a"}
record.created: {en: "First seen", es: "Primera vez"}
record.repeats: {en: "Repeats", es: "Repeticiones"}
record.repeated: {en: "Last repeat", es: "Última repetición"}
record.result: {en: "Result", es: "Resultado"}
record.reference: {en: "Id in {{.system}}", es: "Id en {{.system}}"}

exchange.title: {en: "Call to {{.system}}", es: "Llamada a {{.system}}"}
exchange.request: {en: "What Relevo sent", es: "Lo que envió Relevo"}
exchange.answer: {en: "What came back", es: "Lo que se recibió"}
exchange.headers: {en: "Headers", es: "Cabeceras"}
exchange.query: {en: "Parameters", es: "Parámetros"}
exchange.no_request: {en: "The request is not kept.", es: "La petición no se conserva."}
exchange.no_answer: {en: "No answer came.", es: "No llegó ninguna respuesta."}
