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
