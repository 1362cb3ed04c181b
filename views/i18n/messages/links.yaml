link.open: {en: "It was done by hand", es: "Se hizo a mano"}
link.make: {en: "Link", es: "Vincular"}
link.effect:
  en: "Links it to the record that {{.system}} already has. Relevo creates nothing there, and what was waiting goes on."
  es: "Lo vincula con el registro que ya tiene {{.system}}. Relevo no crea nada allí y lo que esperaba sigue adelante."
link.flow: {en: "What was done", es: "Qué se hizo"}
link.reference: {en: "Its id in {{.system}}", es: "Su id en {{.system}}"}
link.stands: {en: "“{{.flow}}” is linked to {{.reference}}.", es: "«{{.flow}}» está vinculado con {{.reference}}."}
link.by: {en: "By {{.actor}}, {{.ago}}.", es: "Lo vinculó {{.actor}} {{.ago}}."}
link.checked: {en: "Relevo looked in {{.system}} and found it.", es: "Relevo lo buscó en {{.system}} y lo encontró."}
link.undo: {en: "Undo the link", es: "Deshacer el vínculo"}
link.undo_effect:
  en: "Relevo forgets this id, and what it left unsent waits for a person. Nothing changes in {{.system}}."
  es: "Relevo olvida este id, y lo que dejó sin enviar espera a una persona. En {{.system}} no cambia nada."
link.undone: {en: "The link to {{.reference}} was undone.", es: "Se deshizo el vínculo con {{.reference}}."}
link.stays_sent:
  en: "This was sent while the link stood, and may carry its id. Undoing does not take it back, so check it by hand:"
  es: "Esto se envió con el vínculo en vigor y puede llevar su id. Deshacerlo no lo retira, así que compruébalo a mano:"

audit.area_link: {en: "Links", es: "Vínculos"}
action.link.make:
  en: "{{.actor}} linked it to {{.reference}} in {{.system}}."
  es: "{{.actor}} lo vinculó con {{.reference}} en {{.system}}."
action.link.undo:
  en: "{{.actor}} undid its link to {{.reference}} in {{.system}}."
  es: "{{.actor}} deshizo su vínculo con {{.reference}} en {{.system}}."

cause.link_undone: {en: "Link undone", es: "Vínculo deshecho"}
cause.link_undone.group:
  en: "Their links to {{.system}} were undone"
  es: "Se deshizo su vínculo con {{.system}}"
cause.link_undone.sentence:
  en: "Its link to {{.system}} was undone, so Relevo no longer takes “{{.flow}}” for done there."
  es: "Se deshizo su vínculo con {{.system}}, así que Relevo ya no da «{{.flow}}» por hecho allí."
cause.link_undone.advice:
  en: "Link it to the right record, or replay it: Relevo looks in {{.system}} first, and makes it only if it is not there."
  es: "Vincúlalo con el registro correcto, o reenvíalo: Relevo lo busca antes en {{.system}} y solo lo crea si no está."
letter.unlinked_advice:
  en: "A person had said that {{.system}} holds it, so look there before you replay: if it does, a replay makes it twice. If you find it, link it to that record."
  es: "Una persona había indicado que {{.system}} ya lo tiene, así que búscalo allí antes de reenviar: si está, reenviarlo lo duplica. Si lo encuentras, vincúlalo con ese registro."

reason.linked:
  en: "{{.actor}} said that this was done by other means."
  es: "{{.actor}} indicó que esto se hizo por otros medios."
reason.link_may_cover:
  en: "{{.actor}} had linked one like it that was made by hand. This may be that one, or another."
  es: "{{.actor}} ya había vinculado uno igual hecho a mano. Este puede ser el mismo u otro."
reason.link_undone:
  en: "{{.linker}} had linked it, and {{.actor}} undid the link."
  es: "Lo había vinculado {{.linker}} y deshizo el vínculo {{.actor}}."
reason.link_field_needed: {en: "A link needs its “{{.name}}”.", es: "Al vínculo le falta «{{.name}}»."}
reason.link_flow_unknown: {en: "There is no flow “{{.flow}}”.", es: "No existe el flujo «{{.flow}}»."}
reason.link_no_write:
  en: "The flow “{{.flow}}” writes to no system “{{.name}}”."
  es: "El flujo «{{.flow}}» no escribe en ningún sistema «{{.name}}»."
reason.link_entity_odd:
  en: "That is not the name of one of this flow’s entities. Those start with “{{.start}}”."
  es: "Ese no es el nombre de una entidad de este flujo. Empiezan por «{{.start}}»."
reason.link_exists:
  en: "It is already linked to {{.reference}}. Undo that link first."
  es: "Ya está vinculado con {{.reference}}. Deshaz antes ese vínculo."
reason.link_busy:
  en: "Relevo is sending it right now. Try again in a moment."
  es: "Relevo lo está enviando ahora mismo. Inténtalo de nuevo en un momento."
reason.reference_odd:
  en: "“{{.reference}}” does not look like an id. Copy the id from the record. If you can’t find it, leave a note instead."
  es: "«{{.reference}}» no parece un id. Copia el id del registro. Si no lo encuentras, deja mejor una nota."
reason.reference_taken:
  en: "{{.reference}} is already the id of {{if .entity}}{{.kind}} {{.number}} ({{.entity}}){{else}}an older record{{end}}. Check that you are looking at the right one."
  es: "{{.reference}} ya es el id de otro registro{{if .entity}}: {{.kind}} {{.number}} ({{.entity}}){{else}} más antiguo{{end}}. Comprueba que miras el correcto."
reason.reference_other:
  en: "Relevo looked in the system, which has it as {{.found}} and not as {{.reference}}."
  es: "Relevo lo ha buscado en el sistema, y allí figura como {{.found}}, no como {{.reference}}."
reason.record_not_there:
  en: "Relevo looked in the system, which says that it does not have it. If it was typed in by hand, put its number on the record and try again."
  es: "Relevo lo ha buscado en el sistema, y allí no figura. Si se metió a mano, pon su número en el registro y vuelve a intentarlo."
reason.no_lookup:
  en: "Not checked: Relevo has no way to look for it there."
  es: "Sin comprobar: Relevo no tiene cómo buscarlo allí."
reason.nothing_to_look_by:
  en: "Not checked: Relevo lacked the data to look for it by."
  es: "Sin comprobar: a Relevo le faltaban los datos para buscarlo."
reason.lookup_failed:
  en: "Not checked: Relevo looked for it, and got no clear answer."
  es: "Sin comprobar: Relevo lo buscó y no obtuvo una respuesta clara."
reason.not_looked_up:
  en: "It was linked with many others, and not looked up by itself."
  es: "Se vinculó junto con muchos otros, sin buscarlo por separado."
link.by_key: {en: "Both systems have it under the same number.", es: "Los dos sistemas lo tienen con el mismo número."}
link.by_match: {en: "A manager has confirmed a probable match.", es: "Un responsable ha confirmado una coincidencia probable."}
