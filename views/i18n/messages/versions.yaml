reason.config_changed:
  en: "{{.author}} has published version {{.version}} since this was begun, and publishing would undo that. Bring their change into yours first."
  es: "{{.author}} ha publicado la versión {{.version}} desde que se empezó esto, y publicar lo desharía. Incorpora antes su cambio al tuyo."
reason.config_is_file:
  en: "Relevo runs from the file {{.file}}, so nothing is published from here. Download the draft, and put it in that file's place."
  es: "Relevo funciona con el archivo {{.file}}, así que desde aquí no se publica. Descarga el borrador y ponlo en lugar de ese archivo."
reason.config_too_large: {en: "A config may have up to {{.limit}}.", es: "Una configuración puede ocupar hasta {{.limit}}."}
reason.secret_unnamed:
  en: "A secret's name has up to 200 letters (a to z), digits, dots, dashes and underscores."
  es: "El nombre de un secreto tiene hasta 200 letras (de la a a la z), cifras, puntos, guiones y guiones bajos."
reason.secret_empty: {en: "A secret can't be empty, or longer than 64 KiB.", es: "Un secreto no puede estar vacío ni pasar de 64 KiB."}

action.config.publish: {en: "{{.actor}} published a version of the config.", es: "{{.actor}} publicó una versión de la configuración."}
action.config.rollback: {en: "{{.actor}} went back to an earlier config.", es: "{{.actor}} volvió a una configuración anterior."}
action.secret.set: {en: "{{.actor}} entered a secret.", es: "{{.actor}} introdujo un secreto."}
action.secret.rotate: {en: "{{.actor}} changed the secret key.", es: "{{.actor}} cambió la clave secreta."}
audit.area_config: {en: "Config", es: "Configuración"}
audit.area_secret: {en: "Secrets", es: "Secretos"}
entry.version: {en: "config version {{.version}}", es: "versión {{.version}} de la configuración"}

reason.draft_changed:
  en: "Your draft has changed since this page was drawn, perhaps in another tab, so nothing was done. Look again, and send this once more if you still mean to."
  es: "Tu borrador ha cambiado desde que se abrió esta página, quizá en otra pestaña, así que no se ha hecho nada. Revísalo y vuelve a enviar esto si aún quieres."

config_versions.title: {en: "Versions", es: "Versiones"}
config_versions.subtitle:
  en: "Every config that has run. Open one to see what it changed, or to go back to it."
  es: "Todas las configuraciones que han estado en marcha. Abre una para ver qué cambió, o para volver a ella."
config_versions.version: {en: "Version", es: "Versión"}
config_versions.numbered: {en: "Version {{.version}}", es: "Versión {{.version}}"}
config_versions.reason: {en: "Reason", es: "Motivo"}
config_versions.running: {en: "Running", es: "En marcha"}
config_versions.from_file: {en: "From the file {{.file}}", es: "Del archivo {{.file}}"}
config_versions.restores: {en: "Back to version {{.version}}.", es: "Vuelta a la versión {{.version}}."}
config_versions.changed: {en: "What it changed", es: "Lo que cambió"}
config_versions.same: {en: "Nothing differs.", es: "No hay diferencias."}
config_versions.go_back: {en: "Go back to version {{.version}}", es: "Volver a la versión {{.version}}"}
config_versions.go_back_effect:
  en: "That publishes it again at once, as a new version. What has been sent since stays as it is."
  es: "Se publica de nuevo al momento, como una versión nueva. Lo enviado desde entonces se queda como está."
config_versions.would_change: {en: "What going back would change", es: "Lo que cambiaría al volver"}
config_versions.whole: {en: "Its whole text", es: "Su texto completo"}

action.secret.remove: {en: "{{.actor}} removed a secret.", es: "{{.actor}} eliminó un secreto."}
reason.secret_in_use: {en: "The running config uses that secret.", es: "La configuración en marcha usa ese secreto."}
secrets.remove: {en: "Remove", es: "Eliminar"}
secrets.remove_effect:
  en: "Its value is forgotten. Going back to a version that uses it will ask for it again."
  es: "Se olvida su valor. Si se vuelve a una versión que lo usa, habrá que introducirlo de nuevo."
setup.done_secret_removed: {en: "The secret has been removed.", es: "Se ha eliminado el secreto."}
secrets.title: {en: "Secrets", es: "Secretos"}
secrets.subtitle:
  en: "Each is sealed, is never shown again, and goes only to the address that it was entered for."
  es: "Cada uno se guarda cifrado, no se vuelve a mostrar y solo va a la dirección para la que se introdujo."
secrets.none: {en: "There are no secrets yet", es: "Aún no hay secretos"}
secrets.none_advice:
  en: "Those that you type into a source’s or a system’s form will be listed here."
  es: "Aquí aparecerán los que escribas en el formulario de un origen o de un sistema."
secrets.for: {en: "Entered for", es: "Introducido para"}
secrets.by: {en: "By", es: "Por"}
secrets.when: {en: "When", es: "Cuándo"}
secrets.unused: {en: "Your draft does not use it", es: "Tu borrador no lo usa"}
secrets.untied: {en: "Wherever it is first published for", es: "Aquello para lo que se publique primero"}
secrets.in_signatures: {en: "the checking of webhooks", es: "la comprobación de webhooks"}
secrets.as_address: {en: "use as an address", es: "su uso como dirección"}
secrets.elsewhere: {en: "a place where people may see it", es: "un lugar donde alguien podría verlo"}
secrets.needed:
  en: "This secret has yet to be entered. It is for {{.addresses}}."
  es: "Falta introducir este secreto. Es para {{.addresses}}."
secrets.again:
  en: "This secret was entered for somewhere else. Enter it again, for {{.addresses}}."
  es: "Este secreto se introdujo para otro destino. Vuelve a introducirlo, para {{.addresses}}."
secrets.enter: {en: "Enter or replace a secret", es: "Introducir o sustituir un secreto"}
secrets.value: {en: "Value", es: "Valor"}
secrets.keep: {en: "Seal it", es: "Guardarlo cifrado"}
secrets.enter_effect:
  en: "If what is running uses it for the same address, the new value counts at once. The YAML names it as ${secret:NAME}."
  es: "Si lo que está en marcha lo usa para la misma dirección, el valor nuevo vale al momento. En el YAML se nombra como ${secret:NOMBRE}."

reason.may_forget:
  en: "This changes how Relevo recognises what it has already done, so an earlier order may be made a second time. Rehearsing it as a draft shows which."
  es: "Esto cambia cómo reconoce Relevo lo que ya ha hecho, así que un pedido anterior puede crearse por segunda vez. Ensayarlo como borrador muestra cuáles."
reason.last_unreadable:
  en: "The config that ran last, {{.file}}, needs files that are not here. So Relevo can’t tell whether this one would make an earlier order a second time. --forget publishes it all the same."
  es: "La última configuración en uso, {{.file}}, necesita archivos que no están aquí. Por eso Relevo no puede saber si esta crearía un pedido anterior por segunda vez. --forget la publica de todos modos."
setup.forget: {en: "I have checked, and want to publish it all the same", es: "Lo he comprobado y quiero publicarlo de todos modos"}
