systems.pause: {en: "Pause", es: "Pausar"}
systems.resume: {en: "Resume", es: "Reanudar"}
systems.pause_effect:
  en: "Nothing is sent to {{.system}} until you resume. Its orders wait in order, and none is lost."
  es: "No se envía nada a {{.system}} hasta que reanudes. Sus pedidos esperan en orden y no se pierde ninguno."
systems.stray_pause:
  en: "“{{.name}}” is no longer in the config, but is still paused, and holds any work that it had."
  es: "«{{.name}}» ya no está en la configuración, pero sigue en pausa y retiene el trabajo que tuviera."
flows.title: {en: "Flows", es: "Flujos"}
flows.paused: {en: "Paused since {{.since}}.", es: "En pausa desde {{.since}}."}
flows.source_paused: {en: "Its source is paused.", es: "Su origen está en pausa."}
flows.pause_effect:
  en: "Its deliveries wait until you resume, and so do later ones for the same order."
  es: "Sus entregas esperan hasta que reanudes, igual que las posteriores del mismo pedido."

impact.title: {en: "Affected orders", es: "Pedidos afectados"}
impact.subtitle:
  en: "The orders that a system’s trouble touched between two times, for telling customers."
  es: "Los pedidos a los que afectó un problema de un sistema entre dos horas, para avisar a los clientes."
impact.to: {en: "To (empty for now)", es: "Hasta (vacío: ahora)"}
impact.show: {en: "Show", es: "Mostrar"}
impact.only_affected: {en: "Only affected", es: "Solo afectados"}
impact.all: {en: "All that passed", es: "Todos"}
impact.outcome: {en: "What happened", es: "Qué pasó"}
impact.currency: {en: "Currency", es: "Moneda"}
impact.delivered: {en: "Delivered", es: "Entregado"}
impact.not_sure: {en: "Not sure", es: "Sin confirmar"}
impact.failed: {en: "Failed", es: "Falló"}
impact.not_arrived: {en: "Did not arrive", es: "No llegó"}
impact.change_failed: {en: "A change failed", es: "Falló un cambio"}
impact.now: {en: "There now?", es: "¿Está ahora?"}
impact.waiting: {en: "Still waiting", es: "Sigue en espera"}
impact.delayed: {en: "Arrived late", es: "Llegó tarde"}
impact.on_time: {en: "Arrived on time", es: "Llegó a tiempo"}
impact.how:
  en: "Covers the orders received in this time, and earlier ones that failed in it or are still waiting. Late means after a retry, or after more than {{.late}}."
  es: "Incluye los pedidos recibidos en este periodo y los anteriores que fallaron en él o siguen en espera. Tarde significa tras un reintento o tras más de {{.late}}."
impact.none: {en: "No order was affected", es: "Ningún pedido se vio afectado"}
impact.none_advice: {en: "Try a longer time, or another system.", es: "Prueba con un periodo más largo o con otro sistema."}

audit.title: {en: "Audit log", es: "Auditoría"}
audit.subtitle: {en: "Who did what, when and why.", es: "Quién hizo qué, cuándo y por qué."}
audit.when: {en: "When", es: "Cuándo"}
audit.who: {en: "Who", es: "Quién"}
audit.action: {en: "Action", es: "Acción"}
audit.subject: {en: "About", es: "Sobre"}
audit.reason: {en: "Reason", es: "Motivo"}
audit.trace: {en: "See the order", es: "Ver el pedido"}
audit.area_alert: {en: "Alerts", es: "Alertas"}
audit.area_bulk_action: {en: "Bulk actions", es: "Acciones en bloque"}
audit.area_correction: {en: "Corrections", es: "Correcciones"}
audit.area_database: {en: "Restores", es: "Restauraciones"}
audit.area_dead_letter: {en: "Dead letters", es: "Mensajes apartados"}
audit.area_entity: {en: "Erasures", es: "Borrados"}
audit.area_event: {en: "Events", es: "Eventos"}
audit.area_flow: {en: "Flows", es: "Flujos"}
audit.area_receiver: {en: "Receiver", es: "Receptor"}
audit.area_run: {en: "Reconciliations", es: "Conciliaciones"}
audit.area_source: {en: "Sources", es: "Orígenes"}
audit.area_system: {en: "Systems", es: "Sistemas"}
audit.area_token: {en: "API tokens", es: "Tokens de la API"}
audit.area_user: {en: "Users", es: "Usuarios"}

settings.title: {en: "Installation", es: "Instalación"}
settings.subtitle:
  en: "The nodes that are running, what is kept, and the config in force."
  es: "Los nodos en marcha, lo que se conserva y la configuración vigente."
settings.nodes: {en: "Nodes", es: "Nodos"}
settings.nodes_differ:
  en: "Not every node has the same config. That is normal for a moment during a change; if it lasts, reload the others."
  es: "No todos los nodos tienen la misma configuración. Es normal durante un cambio; si dura, recarga los demás."
settings.host: {en: "Machine", es: "Máquina"}
settings.version: {en: "Version", es: "Versión"}
settings.digest: {en: "Config", es: "Configuración"}
settings.started: {en: "Started", es: "Arrancó"}
settings.live: {en: "Running", es: "En marcha"}
settings.lost: {en: "Last seen {{.ago}}", es: "Visto {{.ago}}"}
settings.differs: {en: "Differs", es: "Distinta"}
settings.retention: {en: "What is kept", es: "Qué se conserva"}
settings.bodies: {en: "Data of events", es: "Datos de los eventos"}
settings.events: {en: "Their story", es: "Su historial"}
settings.keys: {en: "Idempotency records", es: "Registros de idempotencia"}
settings.retention_help:
  en: "Waiting work, open dead letters, writes in doubt and open corrections are kept whatever their age."
  es: "El trabajo en espera, los mensajes apartados abiertos, los envíos en duda y las correcciones abiertas se conservan tengan la edad que tengan."
settings.erase: {en: "Erase personal data", es: "Borrar datos personales"}
settings.erase_help:
  en: "Removes the data, names, notes and search terms of one order or other entity, for good. Its number, amount and story stay, and a repeat is still recognised. Its trace shows the entity’s name."
  es: "Elimina para siempre los datos, nombres, notas y términos de búsqueda de un pedido u otra entidad. Quedan su número, su importe y su historial, y una repetición se sigue reconociendo. El nombre de la entidad aparece en su historial."
settings.erase_entity: {en: "Entity", es: "Entidad"}
settings.erase_reason: {en: "Reason, such as the request’s number", es: "Motivo, como el número de la solicitud"}
settings.erase_submit: {en: "Erase for good", es: "Borrar para siempre"}
settings.erased:
  en1: "The personal data of one event was erased."
  en: "The personal data of {{.count}} events was erased."
  es1: "Se borraron los datos personales de un evento."
  es: "Se borraron los datos personales de {{.count}} eventos."
settings.config: {en: "Running config", es: "Configuración vigente"}
settings.config_help:
  en: "As this node read it ({{.digest}}), without comments or secrets. To change it, edit the file and send each node SIGHUP."
  es: "Tal como la leyó este nodo ({{.digest}}), sin comentarios ni secretos. Para cambiarla, edita el archivo y envía SIGHUP a cada nodo."

reason.forgotten:
  en: "Relevo’s database went back to an earlier state, so this may have been sent before without a record of it."
  es: "La base de datos de Relevo volvió a un estado anterior, así que puede que esto ya se enviara sin que conste."
reason.entity_in_run:
  en: "A reconciliation is comparing it, or a file that may list it. Erase it when that run has ended."
  es: "Una conciliación lo está comparando, o compara un archivo que puede incluirlo. Bórralo cuando termine esa ejecución."
reason.entity_busy:
  en: "Some of its work is waiting, set aside, in doubt or being corrected, and needs the data. Finish that first."
  es: "Tiene trabajo en espera, apartado, en duda o en corrección, que necesita los datos. Termínalo antes."
reason.entity_unknown:
  en: "There is no entity of that name. Write it whole, such as order:1001."
  es: "No hay ninguna entidad con ese nombre. Escríbelo entero, como order:1001."

action.system.retry: {en: "{{.actor}} asked to try this system at once.", es: "{{.actor}} pidió probar este sistema de inmediato."}
action.system.pause: {en: "{{.actor}} paused this system.", es: "{{.actor}} puso en pausa este sistema."}
action.system.resume: {en: "{{.actor}} resumed this system.", es: "{{.actor}} reanudó este sistema."}
action.flow.pause: {en: "{{.actor}} paused this flow.", es: "{{.actor}} puso en pausa este flujo."}
action.flow.resume: {en: "{{.actor}} resumed this flow.", es: "{{.actor}} reanudó este flujo."}
action.alert.acknowledge: {en: "{{.actor}} acknowledged the alert.", es: "{{.actor}} se hizo cargo de la alerta."}
action.alert.test: {en: "{{.actor}} sent a test alert.", es: "{{.actor}} envió una alerta de prueba."}
action.entity.erase: {en: "{{.actor}} erased its personal data.", es: "{{.actor}} borró sus datos personales."}
action.database.gap:
  en: "{{.actor}} paused every system, since the database went back to an earlier state."
  es: "{{.actor}} puso en pausa todos los sistemas porque la base de datos volvió a un estado anterior."
action.source.pause: {en: "{{.actor}} paused this source.", es: "{{.actor}} puso en pausa este origen."}
action.source.resume: {en: "{{.actor}} resumed this source.", es: "{{.actor}} reanudó este origen."}
action.receiver.pause: {en: "{{.actor}} stopped the receiver.", es: "{{.actor}} detuvo el receptor."}
action.receiver.resume: {en: "{{.actor}} started the receiver.", es: "{{.actor}} puso en marcha el receptor."}
