# What surrounds every page, and what several pages share.
layout.skip: {en: "Skip to content", es: "Saltar al contenido"}
layout.menu: {en: "Main menu", es: "Menú principal"}
layout.role: {en: "Role: {{.role}}", es: "Rol: {{.role}}"}
layout.sign_out: {en: "Sign out", es: "Salir"}
layout.live: {en: "Live", es: "En directo"}
layout.lost: {en: "Out of date. Reconnecting…", es: "Sin actualizar. Reconectando…"}
layout.other_language: {en: "es", es: "en"}
layout.other_language_name: {en: "Español", es: "English"}

menu.for_support: {en: "Support", es: "Soporte"}
menu.for_managers: {en: "Managers", es: "Responsables"}
menu.for_operators: {en: "Operations", es: "Operación"}
menu.for_admins: {en: "Administration", es: "Administración"}
menu.corrections: {en: "Corrections", es: "Correcciones"}
menu.reconciliations: {en: "Reconciliations", es: "Conciliaciones"}
menu.receiver: {en: "Receiver", es: "Receptor"}

search.label: {en: "Find an order", es: "Buscar un pedido"}
search.placeholder:
  en: "Order number, name, phone or e-mail"
  es: "Número de pedido, nombre, teléfono o correo"
search.submit: {en: "Search", es: "Buscar"}

list.filter: {en: "Filter", es: "Filtrar"}
list.download: {en: "Export CSV", es: "Exportar CSV"}
list.clear: {en: "Clear", es: "Quitar filtros"}
list.any: {en: "All", es: "Todos"}
list.any_time: {en: "Any time", es: "Cualquier fecha"}
list.pages: {en: "Pages", es: "Páginas"}
list.more: {en: "More filters", es: "Más filtros"}
list.from: {en: "From", es: "Desde"}
list.to: {en: "To", es: "Hasta"}
list.newest: {en: "Newest", es: "Más recientes"}
list.older: {en: "Older", es: "Anteriores"}
list.no_match: {en: "Nothing matches these filters", es: "Nada coincide con estos filtros"}
list.no_match_advice:
  en: "Try a longer period, or clear the filters."
  es: "Prueba con un periodo más largo o quita los filtros."

field.order: {en: "Order", es: "Pedido"}
field.about: {en: "About", es: "Asunto"}
field.customer: {en: "Customer", es: "Cliente"}
field.amount: {en: "Amount", es: "Importe"}
field.state: {en: "State", es: "Estado"}
field.source: {en: "Source", es: "Origen"}
field.system: {en: "System", es: "Sistema"}
field.type: {en: "Type", es: "Tipo"}
field.event: {en: "Event", es: "Evento"}
field.entity: {en: "Entity", es: "Entidad"}
field.flow: {en: "Flow", es: "Flujo"}
field.owner: {en: "Owner", es: "A cargo de"}
field.period: {en: "Period", es: "Periodo"}
field.received: {en: "Received", es: "Recibido"}

login.title: {en: "Sign in", es: "Iniciar sesión"}
login.email: {en: "E-mail address", es: "Correo electrónico"}
login.password: {en: "Password", es: "Contraseña"}
login.submit: {en: "Sign in", es: "Entrar"}
login.no_users:
  en: "There are no users yet. Open the link that Relevo printed when it started, to create the first one."
  es: "Aún no hay usuarios. Abre el enlace que Relevo mostró al arrancar para crear el primero."

first_admin.title: {en: "Welcome to Relevo", es: "Te damos la bienvenida"}
first_admin.intro:
  en: "Create the first user, who will be an admin. This link works only once."
  es: "Crea el primer usuario, que será administrador. Este enlace solo sirve una vez."
first_admin.password:
  en: "Password (at least {{.least}} characters)"
  es: "Contraseña (al menos {{.least}} caracteres)"
first_admin.submit: {en: "Create the admin", es: "Crear el administrador"}

failure.title: {en: "That did not work", es: "No ha sido posible"}
failure.not_found: {en: "Not found", es: "No encontrado"}
failure.forbidden: {en: "Not allowed", es: "Sin permiso"}
failure.unavailable: {en: "Not available just now", es: "No disponible por ahora"}
failure.home: {en: "Go to the overview", es: "Ir al resumen"}
failure.reference: {en: "Reference", es: "Referencia"}
