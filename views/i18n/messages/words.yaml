# The names of states, roles and the like.
role.support: {en: "support", es: "soporte"}
role.manager: {en: "manager", es: "responsable"}
role.admin: {en: "admin", es: "administrador"}

state.waiting: {en: "Waiting", es: "En espera"}
state.running: {en: "Sending", es: "Enviando"}
state.done: {en: "Done", es: "Completado"}
state.skipped: {en: "Skipped", es: "Omitido"}
state.dead: {en: "Needs a person", es: "Requiere atención"}
state.discarded: {en: "Discarded", es: "Descartado"}
state.compensated: {en: "Undone", es: "Deshecho"}

letter_state.open: {en: "Open", es: "Abierto"}
letter_state.replayed: {en: "Replayed", es: "Reenviado"}
letter_state.resolved: {en: "Resolved", es: "Resuelto"}
letter_state.discarded: {en: "Discarded", es: "Descartado"}

period.hour: {en: "Last hour", es: "Última hora"}
period.day: {en: "Last 24 hours", es: "Últimas 24 horas"}
period.week: {en: "Last 7 days", es: "Últimos 7 días"}

json.string: {en: "text", es: "un texto"}
json.number: {en: "a number", es: "un número"}
json.integer: {en: "a whole number", es: "un número entero"}
json.boolean: {en: "true or false", es: "verdadero o falso"}
json.object: {en: "a group of fields", es: "un grupo de campos"}
json.array: {en: "a list", es: "una lista"}
json.null: {en: "empty", es: "un valor vacío"}

letter_state.all: {en: "All", es: "Todos"}
period.short_hour: {en: "Hour", es: "Hora"}
period.short_day: {en: "Day", es: "Día"}
period.short_week: {en: "Week", es: "Semana"}
period.start_hour: {en: "1 h ago", es: "hace 1 h"}
period.start_day: {en: "24 h ago", es: "hace 24 h"}
period.start_week: {en: "7 days ago", es: "hace 7 días"}

# The usual names of systems, as they read in a sentence.
system.erp: {en: "the ERP", es: "el ERP"}
system.crm: {en: "the CRM", es: "el CRM"}
system.shop: {en: "the shop", es: "la tienda"}
system.warehouse: {en: "the warehouse", es: "el almacén"}
