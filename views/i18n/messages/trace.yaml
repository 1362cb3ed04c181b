trace.title: {en: "Find an order", es: "Buscar un pedido"}
trace.timeline: {en: "What happened", es: "Qué ha pasado"}
trace.partial:
  en: "Only the latest part of a long history is shown."
  es: "Solo se muestra la parte más reciente de un historial largo."
trace.folded:
  en: "{{.count}} more tries that ended the same way"
  es: "{{.count}} intentos más que acabaron igual"
trace.names: {en: "References", es: "Referencias"}
trace.aliases: {en: "Also known as", es: "También se conoce como"}
trace.linked: {en: "Linked to", es: "Relacionado con"}
trace.next: {en: "What to do:", es: "Qué hacer:"}
trace.see_letter: {en: "See the dead letter", es: "Ver el mensaje apartado"}
trace.owner: {en: "With {{.owner}} since {{.since}}.", es: "A cargo de {{.owner}} desde {{.since}}."}

search.start: {en: "Where is my order?", es: "¿Dónde está mi pedido?"}
search.start_advice:
  en: "In the box above, type the order number, the customer’s name, phone or e-mail address, or the order’s id in any system. Press / on any page to get there."
  es: "Escribe arriba el número de pedido, el nombre, el teléfono o el correo del cliente, o el identificador del pedido en cualquier sistema. Pulsa / en cualquier página para ir al buscador."
search.none: {en: "Nothing was found for “{{.text}}”", es: "No se ha encontrado nada con «{{.text}}»"}
search.none_advice:
  en: "Relevo looked for it as an id, the start of an id, a name, a phone and an e-mail address, among the events that it still keeps. Try the order number, or a surname alone."
  es: "Relevo lo ha buscado como identificador, principio de un identificador, nombre, teléfono y correo, entre los eventos que aún conserva. Prueba con el número de pedido o solo con un apellido."
search.partial:
  en: "Nothing has the id “{{.text}}”. These have one that starts like it."
  es: "Nada tiene el identificador «{{.text}}». Estos tienen uno que empieza igual."
search.found:
  en: "{{.count}} matches. Pick one to see where it stands."
  es: "{{.count}} resultados. Elige uno para ver cómo está."
search.latest:
  en: "These are the latest {{.count}} matches."
  es: "Estos son los {{.count}} resultados más recientes."

card.reference: {en: "Its id there", es: "Su id allí"}
card.last_contact: {en: "Last contact", es: "Último contacto"}

standing.latest:
  en: "The latest event was “{{.type}}”, {{.ago}}."
  es: "El último evento fue «{{.type}}», {{.ago}}."
standing.done:
  en: "It is done. Nothing is pending."
  es: "Está completado. No queda nada pendiente."
standing.skipped:
  en: "It arrived, and was not sent on."
  es: "Llegó y no se envió a ningún sistema."
standing.discarded:
  en: "It was not delivered in full, and someone discarded it."
  es: "No se entregó por completo y alguien lo descartó."
standing.compensated:
  en: "It could not be finished, so its changes were undone."
  es: "No se pudo terminar, así que se deshicieron sus cambios."
standing.waiting: {en: "It is on its way.", es: "Está en camino."}
standing.running: {en: "It is being sent now.", es: "Se está enviando."}
standing.dead: {en: "It needs a person.", es: "Requiere atención."}

# What a delivery is waiting for.
wait.sending: {en: "It is being sent to {{.system}} now.", es: "Se está enviando a {{.system}}."}
wait.queue: {en: "It is in the queue for {{.system}}.", es: "Está en la cola de {{.system}}."}
wait.earlier:
  en: "An earlier change has to reach {{.system}} first."
  es: "Antes tiene que llegar a {{.system}} un cambio anterior."
wait.lane:
  en: "An earlier change may still be landing in {{.system}}. This one goes {{.in}}."
  es: "Puede que {{.system}} aún esté aplicando un cambio anterior. Este saldrá {{.in}}."
wait.retry:
  en: "{{.system}} has not confirmed “{{.flow}}” yet. Next try {{.in}}."
  es: "{{.system}} aún no ha confirmado «{{.flow}}». Próximo intento {{.in}}."
wait.settle:
  en: "It is not clear whether {{.system}} got “{{.flow}}”. Relevo will check {{.in}}, so as not to send it twice."
  es: "No está claro si {{.system}} recibió «{{.flow}}». Relevo lo comprobará {{.in}}, para no enviarlo dos veces."
wait.after:
  en: "It is waiting for other work before it goes to {{.system}}."
  es: "Espera a que termine otra tarea antes de ir a {{.system}}."
wait.once:
  en: "Another event is making this same change in {{.system}}. This one waits for the result."
  es: "Otro evento está haciendo este mismo cambio en {{.system}}. Este espera el resultado."
wait.check:
  en: "Both systems are being read again before the correction is sent."
  es: "Se están volviendo a consultar los dos sistemas antes de enviar la corrección."
wait.node:
  en: "No running copy of Relevo has this step in its configuration. It waits for one that does."
  es: "Ninguna copia de Relevo en marcha tiene este paso en su configuración. Espera a una que lo tenga."
wait.name:
  en: "It waits for whoever runs Relevo to confirm a change of the configuration."
  es: "Espera a que quien administra Relevo confirme un cambio de la configuración."
wait.breaker:
  en: "{{.system}} has been failing since {{.since}}. This is safe in the queue; next try {{.in}}."
  es: "{{.system}} falla desde {{.since}}. Está a salvo en la cola; próximo intento {{.in}}."
wait.hold:
  en: "{{.system}} asked for a pause. Sending starts again {{.in}}."
  es: "{{.system}} pidió una pausa. Los envíos se reanudan {{.in}}."
wait.rate:
  en: "It is in the queue: {{.system}} takes only so many requests at a time."
  es: "Está en la cola: {{.system}} solo admite cierto ritmo de peticiones."
wait.budget:
  en: "It is in the queue for another try. Relevo spaces these out so that {{.system}} can recover."
  es: "Está en la cola para otro intento. Relevo los espacia para que {{.system}} se recupere."
wait.undoing:
  en: "A later step failed, so an earlier change is being undone."
  es: "Falló un paso posterior, así que se está deshaciendo un cambio anterior."
wait.pause:
  en: "Sending to {{.system}} has been paused since {{.since}}. This is safe in the queue."
  es: "Los envíos a {{.system}} están en pausa desde {{.since}}. Está a salvo en la cola."
pause.by:
  en: "Paused by {{.actor}}{{with .reason}}: “{{.}}”{{end}}."
  es: "Lo pausó {{.actor}}{{with .reason}}: «{{.}}»{{end}}."
pause.restored:
  en: "Relevo paused sending on restoring the backup of {{.at}}."
  es: "Relevo pausó los envíos al restaurar la copia de seguridad del {{.at}}."
pause.failed_over:
  en: "Relevo paused sending because the database may have lost its latest changes."
  es: "Relevo pausó los envíos porque la base de datos puede haber perdido sus últimos cambios."
pause.behind:
  en: "Relevo paused sending because the database has lost its latest changes."
  es: "Relevo pausó los envíos porque la base de datos ha perdido sus últimos cambios."
