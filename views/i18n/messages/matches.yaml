# Records that were typed into a copy by hand.
matches.title:
  en: "Probable matches"
  es: "Coincidencias probables"
matches.subtitle:
  en: "Each seems to be missing, but the other system has a record very like it, perhaps typed by hand."
  es: "Parece que faltan, pero el otro sistema tiene un registro muy parecido, quizá introducido a mano."
matches.waiting:
  en: "{{.count}} to match"
  es: "{{.count}} por emparejar"
matches.decided:
  en: "Decided: {{.count}}."
  es: "Decididas: {{.count}}."
matches.none:
  en: "No match is waiting"
  es: "No hay coincidencias pendientes"
matches.none_advice:
  en: "Those that a run finds will be shown here."
  es: "Aquí aparecerán las que encuentre una ejecución."
matches.truth:
  en: "Seems to be missing"
  es: "Parece que falta"
matches.copy:
  en: "Is probably this one"
  es: "Probablemente es este"
matches.why:
  en: "Why"
  es: "Por qué"
matches.no_key:
  en: "no number"
  es: "sin número"
matches.rivals:
  en: "Another record fits as well: check it first."
  es: "Otro registro encaja igual de bien: compruébalo antes."
matches.reason:
  en: "Note (optional)"
  es: "Nota (opcional)"
matches.link:
  en: "The same: link those ticked"
  es: "Son el mismo: vincular los marcados"
matches.refuse:
  en: "Not the same"
  es: "No son el mismo"
matches.effect:
  en: "A linked record is not created, and its refunds and changes go to the one that is there. If it is not the same, the next run proposes it as missing."
  es: "Un registro vinculado no se crea, y sus reembolsos y cambios van al que ya existe. Si no es el mismo, la próxima ejecución propondrá crearlo."
sign.same_key:
  en: "The same number, written another way."
  es: "El mismo número, escrito de otra forma."
sign.near_key:
  en: "Nearly the same number."
  es: "Casi el mismo número."
sign.same_amount:
  en: "The same amount."
  es: "El mismo importe."
sign.same_day:
  en: "The same day."
  es: "El mismo día."
sign.same_customer:
  en: "The same customer."
  es: "El mismo cliente."
verdict.probable:
  en: "Probable matches"
  es: "Coincidencias probables"
verdict.probable.means:
  en: "The other system seems to have them under another number, or none."
  es: "Parece que el otro sistema los tiene con otro número o sin ninguno."
verdict.unmatched:
  en: "Unmatched"
  es: "Sin pareja"
verdict.unmatched.means:
  en: "Only the copy has them, with no number to look them up by."
  es: "Solo están en la copia y no tienen un número por el que buscarlos."
run.probable:
  en: "{{.count}} records are probably there under another number, and wait to be linked."
  es: "{{.count}} registros parecen estar con otro número y esperan a que se vinculen."
  en1: "1 record is probably there under another number, and waits to be linked."
  es1: "1 registro parece estar con otro número y espera a que se vincule."
run.linked:
  en: "Linked by their number: {{.count}}."
  es: "Vinculados por su número: {{.count}}."
action.match.refuse:
  en: "{{.actor}} said that a probable match is another record."
  es: "{{.actor}} indicó que una coincidencia probable es otro registro."
reason.may_be_other:
  en: "The record under this number has another customer and another amount. It may be another order, typed with the wrong number: approving would overwrite it."
  es: "El registro con este número tiene otro cliente y otro importe. Puede ser otro pedido, escrito con un número equivocado: al aprobar se sobrescribiría."
reason.signatures_void:
  en: "The data changed after {{.who}} had approved it, so that approval no longer counts."
  es: "Los datos cambiaron después de que {{.who}} la aprobara, así que esa aprobación ya no cuenta."
reason.may_double:
  en: "It may be there already, typed by hand as {{.key}}. If so, approving would make it twice: correct that number there instead."
  es: "Puede que ya esté, introducido a mano como {{.key}}. Si es así, al aprobar quedaría dos veces: corrige allí ese número."
reason.probably_same:
  en: "It may have been typed by hand{{with .reference}}, as {{.}}{{end}}. A run offers it among the probable matches."
  es: "Puede que se haya introducido a mano{{with .reference}} como {{.}}{{end}}. Una ejecución lo ofrece entre las coincidencias probables."
reason.still_linked:
  en: "It is linked to {{.reference}}, which was not found. If that record is gone, undo the link and check again."
  es: "Está vinculado a {{.reference}}, que no se ha encontrado. Si ese registro ya no existe, deshaz el vínculo y vuelve a comprobarlo."
reason.match_closed:
  en: "A match is no longer on offer: it has been decided, or its records have changed."
  es: "Una coincidencia ya no está disponible: se ha decidido o sus registros han cambiado."
reason.no_match_ticked:
  en: "Tick at least one match."
  es: "Marca al menos una coincidencia."
