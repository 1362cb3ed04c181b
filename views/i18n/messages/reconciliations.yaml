# Reconciliations, their runs and uploaded files.
reconciliations.subtitle:
  en: "Each compares two systems, to find what slipped through."
  es: "Cada una compara dos sistemas para encontrar lo que se haya escapado."
reconciliations.export: {en: "Export for finance", es: "Exportar para contabilidad"}
reconciliations.none: {en: "No reconciliation is set up", es: "No hay ninguna conciliación configurada"}
reconciliations.none_advice:
  en: "Add one under “reconciliations” in relevo.yaml, and Relevo will look for lost orders and changed amounts."
  es: "Añade una en «reconciliations», dentro de relevo.yaml, y Relevo buscará pedidos perdidos e importes cambiados."
reconciliations.sides:
  en: "Compares {{.copy}} with {{.truth}}, which prevails."
  es: "Compara {{.copy}} con {{.truth}}, que prevalece."
reconciliations.pending: {en: "{{.count}} to decide", es: "{{.count}} por decidir"}
reconciliations.last: {en: "Last run", es: "Última ejecución"}
reconciliations.next: {en: "Next run", es: "Próxima ejecución"}
reconciliations.never: {en: "None yet", es: "Ninguna todavía"}
reconciliations.when_asked: {en: "When someone asks", es: "Cuando alguien la pida"}
reconciliations.trend: {en: "Differences in the last runs", es: "Diferencias en las últimas ejecuciones"}
reconciliations.runs: {en: "Runs", es: "Ejecuciones"}
reconciliations.run_now: {en: "Compare now", es: "Comparar ahora"}
reconciliations.other: {en: "Another interval, or one record", es: "Otro intervalo o un solo registro"}
reconciliations.run_interval: {en: "Compare this interval", es: "Comparar este intervalo"}
reconciliations.key: {en: "Its number or id", es: "Su número o identificador"}
reconciliations.run_key: {en: "Check this record", es: "Comprobar este registro"}
reconciliations.check: {en: "Check it now", es: "Comprobarlo ahora"}

run_state.running: {en: "Running", es: "En curso"}
run_state.complete: {en: "Complete", es: "Completa"}
run_state.inconclusive: {en: "Inconclusive", es: "No concluyente"}
run_state.cancelled: {en: "Cancelled", es: "Cancelada"}
run.title: {en: "Run of {{.name}}", es: "Ejecución de {{.name}}"}
run.started: {en: "Started", es: "Inicio"}
run.found: {en: "Result", es: "Resultado"}
run.covers_key: {en: "Only {{.key}}", es: "Solo {{.key}}"}
run.now_running: {en: "Running.", es: "En curso."}
run.now_complete: {en: "Complete.", es: "Completa."}
run.now_inconclusive:
  en: "The comparison could not be trusted, so nothing was proposed."
  es: "La comparación no era fiable, así que no se propuso nada."
run.now_cancelled: {en: "Cancelled. Nothing was proposed.", es: "Cancelada. No se propuso nada."}
run.next_inconclusive:
  en: "Run it again once that system is answering properly. No interval is skipped meanwhile."
  es: "Repítela cuando ese sistema responda bien. Mientras tanto no se pierde ningún intervalo."
run.phase_summary:
  en: "Asking both systems how many records they have."
  es: "Preguntando a los dos sistemas cuántos registros tienen."
run.phase_truth:
  en: "Reading {{.truth}}: {{.records}} records so far."
  es: "Leyendo {{.truth}}: van {{.records}} registros."
run.phase_copy:
  en: "Reading {{.copy}}: {{.records}} records so far."
  es: "Leyendo {{.copy}}: van {{.records}} registros."
run.phase_compare: {en: "Comparing the records.", es: "Comparando los registros."}
run.phase_confirm:
  en: "Confirming each difference: {{.done}} of {{.all}}."
  es: "Confirmando cada diferencia: {{.done}} de {{.all}}."
run.phase_propose: {en: "Writing the corrections.", es: "Preparando las correcciones."}
run.agree: {en: "{{.copy}} agrees with {{.truth}}.", es: "{{.copy}} coincide con {{.truth}}."}
run.differ:
  en: "{{.count}} records differ."
  es: "Hay diferencias en {{.count}} registros."
  en1: "1 record differs."
  es1: "Hay diferencias en 1 registro."
run.one_in_transit:
  en: "It has just changed or is being delivered, so it is too soon to tell."
  es: "Acaba de cambiar o se está entregando, así que aún es pronto para saberlo."
run.cancel: {en: "Cancel this run", es: "Cancelar esta ejecución"}
run.records: {en: "{{.count}} records", es: "{{.count}} registros", en1: "1 record", es1: "1 registro"}
run.all:
  en: "Records"
  es: "Registros"
run.back:
  en: "Back to the run"
  es: "Volver a la ejecución"
run.proposed:
  en: "New corrections: {{.count}}."
  es: "Correcciones nuevas: {{.count}}."
run.at_stake:
  en: "At stake: {{.amount}}."
  es: "En juego: {{.amount}}."
run.still_open:
  en: "{{.count}} differences from earlier runs remain."
  es: "Siguen {{.count}} diferencias de ejecuciones anteriores."
  en1: "1 difference from an earlier run remains."
  es1: "Sigue 1 diferencia de una ejecución anterior."
run.nothing_new:
  en: "Nothing new was found."
  es: "No se ha encontrado nada nuevo."
run.some_agree:
  en: "The {{.count}} records that could be compared agree."
  es: "Los {{.count}} registros que se pudieron comparar coinciden."
  en1: "The one record that could be compared agrees."
  es1: "El único registro que se pudo comparar coincide."
run.empty:
  en: "Neither system has a record in this interval."
  es: "Ningún sistema tiene registros en este intervalo."
run.none_compared:
  en: "No record was compared."
  es: "No se ha comparado ningún registro."
run.one_too_old:
  en: "Too old: it is from before this reconciliation began, so it was not compared."
  es: "Demasiado antiguo: es anterior al inicio de esta conciliación, así que no se ha comparado."
run.one_not_found:
  en: "Not found: neither system has a record under that number."
  es: "No encontrado: ningún sistema tiene un registro con ese número."
run.one_left_out:
  en: "Left out: this reconciliation does not judge that record."
  es: "Excluido: esta conciliación no evalúa ese registro."
run.list_gone:
  en: "This list is no longer kept."
  es: "Esta lista ya no se conserva."
reconciliations.stake_trend:
  en: "Money at stake"
  es: "Dinero en juego"
verdict.agreed:
  en: "Agreed"
  es: "Coinciden"
verdict.agreed.means:
  en: "Both systems were read, and say the same."
  es: "Se leyeron los dos sistemas y dicen lo mismo."
verdict.differing:
  en: "Differing"
  es: "Con diferencias"
verdict.differing.means:
  en: "Each was read again, and the systems do not agree."
  es: "Se volvió a leer cada uno y los sistemas no coinciden."
verdict.in_transit:
  en: "In transit"
  es: "En tránsito"
verdict.in_transit.means:
  en: "They had just changed or were being delivered. The next run looks again."
  es: "Acababan de cambiar o se estaban entregando. La próxima ejecución los vuelve a mirar."
verdict.too_old:
  en: "Too old"
  es: "Demasiado antiguos"
verdict.too_old.means:
  en: "They are from before this reconciliation began."
  es: "Son anteriores al inicio de esta conciliación."
verdict.not_found:
  en: "Not found"
  es: "No encontrados"
verdict.not_found.means:
  en: "Neither system had them when asked."
  es: "Ningún sistema los tenía al consultarlos."
verdict.left_out:
  en: "Left out"
  es: "Excluidos"
verdict.left_out.means:
  en: "This reconciliation does not judge them, or ignores their kind of difference."
  es: "Esta conciliación no los evalúa o ignora su tipo de diferencia."
run.in_transit_means:
  en: "A record in transit has just changed or is being delivered. The next run looks at it again."
  es: "Un registro en tránsito acaba de cambiar o se está entregando. La próxima ejecución lo vuelve a mirar."
run.started_by: {en: "Started by {{.who}}: {{.when}}.", es: "Iniciada por {{.who}}: {{.when}}."}
run.schedule: {en: "the schedule", es: "la programación"}
run.took: {en: "It took {{.span}}.", es: "Tardó {{.span}}."}
run.see_corrections: {en: "See them all, and decide", es: "Verlas todas y decidir"}
run.known_already:
  en: "What it found has been rejected, or confirmed again by a later run."
  es: "Lo que encontró se ha rechazado o lo ha vuelto a confirmar una ejecución posterior."

upload.choose: {en: "An export, as CSV or Excel", es: "Una exportación en CSV o Excel"}
upload.read: {en: "Read the file", es: "Leer el archivo"}
upload.title: {en: "How the file was read", es: "Cómo se ha leído el archivo"}
upload.format: {en: "Format", es: "Formato"}
upload.separator: {en: "Separator", es: "Separador"}
upload.tab: {en: "Tab", es: "Tabulador"}
upload.records: {en: "Records", es: "Registros"}
upload.covers: {en: "Covers", es: "Abarca"}
upload.nothing_outside: {en: "Nothing is proposed outside it.", es: "No se propone nada fuera de ese intervalo."}
upload.no_dates:
  en: "It has no dates, so it is taken to cover the whole interval of the run."
  es: "No tiene fechas, así que se entiende que abarca todo el intervalo de la ejecución."
upload.first_rows: {en: "First rows", es: "Primeras filas"}
upload.first_rows_help:
  en: "Only the columns in bold are used. Amounts are shown with a decimal point, and dates as year, month and day."
  es: "Solo se usan las columnas en negrita. Los importes se muestran con coma decimal y las fechas como año, mes y día."
upload.left_out: {en: "Rows left out", es: "Filas que no se usan"}
upload.left_title: {en: "Row {{.row}}: a title or a note.", es: "Fila {{.row}}: un título o una nota."}
upload.left_total: {en: "Row {{.row}}: a total.", es: "Fila {{.row}}: un total."}
upload.left_line: {en: "Row {{.row}}: one more line of an order that is already counted.", es: "Fila {{.row}}: otra línea de un pedido que ya está contado."}
upload.sheets: {en: "Sheets that were read", es: "Hojas leídas"}
upload.ask_decimal: {en: "Which sign marks the decimals?", es: "¿Qué signo separa los decimales?"}
upload.ask_dates: {en: "Which comes first in the dates?", es: "¿Qué va primero en las fechas?"}
upload.ask_keys: {en: "What is an order number such as 2.001?", es: "¿Qué es un número de pedido como 2.001?"}
upload.ask_sheet: {en: "Which sheet should be read?", es: "¿Qué hoja hay que leer?"}
upload.ask_column: {en: "Which column holds “{{.column}}”?", es: "¿Qué columna contiene «{{.column}}»?"}
upload.no_answer: {en: "Choose…", es: "Elige…"}
upload.choice_comma: {en: "The comma: 1.234 is over a thousand", es: "La coma: 1.234 es más de mil"}
upload.choice_point: {en: "The point: 1,234 is over a thousand", es: "El punto: 1,234 es más de mil"}
upload.choice_dmy: {en: "The day: 03/04 is 3 April", es: "El día: 03/04 es el 3 de abril"}
upload.choice_mdy: {en: "The month: 03/04 is 4 March", es: "El mes: 03/04 es el 4 de marzo"}
upload.choice_number: {en: "Number 2001", es: "El número 2001"}
upload.choice_text: {en: "A code, just as it is written", es: "Un código, tal como está escrito"}
upload.ask_other: {en: "Should the sheet “{{.sheet}}” be read too?", es: "¿Hay que leer también la hoja «{{.sheet}}»?"}
upload.choice_read: {en: "Yes", es: "Sí"}
upload.choice_skip: {en: "No, it is about something else", es: "No, trata de otra cosa"}
upload.choice_all: {en: "All of them", es: "Todas"}
upload.remembered:
  en: "Relevo remembers these answers for the next file that needs them."
  es: "Relevo recuerda estas respuestas para el próximo archivo que las necesite."
upload.answer: {en: "Read it this way", es: "Leerlo así"}
upload.left_header: {en: "Row {{.row}}: the header again.", es: "Fila {{.row}}: otra vez la cabecera."}
upload.left_no_key: {en: "Row {{.row}}: it has no number or id.", es: "Fila {{.row}}: no tiene número ni identificador."}
upload.left_more: {en: "And {{.count}} more.", es: "Y {{.count}} más."}
upload.declined:
  en: "{{.count}} rows that this reconciliation is set not to compare."
  es: "{{.count}} filas que esta conciliación no compara."
  en1: "1 row that this reconciliation is set not to compare."
  es1: "1 fila que esta conciliación no compara."
upload.run: {en: "It is right: compare", es: "Es correcto: comparar"}
upload.other: {en: "Choose another file", es: "Elegir otro archivo"}

action.run.start: {en: "{{.actor}} started a run.", es: "{{.actor}} inició una ejecución."}
action.run.cancel: {en: "{{.actor}} cancelled a run.", es: "{{.actor}} canceló una ejecución."}

reason.summaries_match:
  en: "Both systems gave the same count and last change, so they were not listed."
  es: "Los dos sistemas dieron el mismo recuento y el mismo último cambio, así que no hizo falta listarlos."
reason.read_failed:
  en: "{{if .page}}Page {{.page}} of the list{{else}}A record{{end}} could not be read{{with .side}} from “{{.}}”{{end}}."
  es: "No se pudo leer {{if .page}}la página {{.page}} de la lista{{else}}un registro{{end}}{{with .side}} de «{{.}}»{{end}}."
reason.listing_endless:
  en: "The list of “{{.side}}” never ends: by page {{.page}} it was giving nothing new."
  es: "La lista de «{{.side}}» no termina nunca: en la página {{.page}} ya no daba nada nuevo."
reason.listing_elsewhere:
  en: "The list of “{{.side}}” continues at another server’s address, which Relevo does not follow."
  es: "La lista de «{{.side}}» continúa en la dirección de otro servidor, y Relevo no la sigue."
reason.listing_short:
  en: "The list of “{{.side}}” stops at page {{.page}}, though there are signs of more records."
  es: "La lista de «{{.side}}» se corta en la página {{.page}}, aunque hay indicios de más registros."
reason.listing_stuck:
  en: "Page {{.page}} of the list of “{{.side}}” repeats the one before, and nothing shows that it is the last. The system may be ignoring the page number."
  es: "La página {{.page}} de la lista de «{{.side}}» repite la anterior y nada indica que sea la última. Puede que el sistema ignore el número de página."
reason.field_vanished:
  en: "The field “{{.field}}” is empty in every record{{with .side}} of “{{.}}”{{end}}. It has probably been renamed there, and the config must follow."
  es: "El campo «{{.field}}» está vacío en todos los registros{{with .side}} de «{{.}}»{{end}}. Seguramente ha cambiado de nombre y hay que ajustar la configuración."
reason.now_left_out:
  en: "The record is gone, or is no longer one that this reconciliation reports."
  es: "El registro ya no existe o esta conciliación ya no informa de él."
reason.rejected_before:
  en: "The data is again what a manager has already rejected."
  es: "Los datos vuelven a ser los que un responsable ya rechazó."
reason.truth_cancelled:
  en: "This record is cancelled, and will be sent as cancelled."
  es: "Este registro está cancelado y se enviará como cancelado."
reason.would_revive:
  en: "This record is cancelled, and the flow would create it as a live one. Enter it by hand if it is needed, or reject this."
  es: "Este registro está cancelado y el flujo lo crearía como vigente. Introdúcelo a mano si hace falta o rechaza esta corrección."
reason.old_id_held:
  en: "Making it again may give it a new id. The old id{{with .reference}}, {{.}},{{end}} will stay in: {{.systems}}."
  es: "Al crearlo de nuevo puede recibir otro identificador. El antiguo{{with .reference}}, {{.}},{{end}} seguirá en: {{.systems}}."
reason.old_id_kept:
  en: "{{with .new}}Its id is now {{.}}. {{end}}The old id{{with .reference}}, {{.}},{{end}} is still in: {{.systems}}. Change it there by hand."
  es: "{{with .new}}Su identificador es ahora {{.}}. {{end}}El antiguo{{with .reference}}, {{.}},{{end}} sigue en: {{.systems}}. Cámbialo allí a mano."
reason.made_but_differs:
  en: "The record is there now, but some of its data still differs. That takes another correction."
  es: "El registro ya existe, pero algunos de sus datos siguen sin coincidir. Hace falta otra corrección."
reason.side_empty:
  en: "“{{.side}}” shows no records at all, which looks like an outage. If it really is empty, check and repair one record first."
  es: "«{{.side}}» no muestra ningún registro, lo que parece una avería. Si de verdad está vacío, comprueba y arregla antes un solo registro."
reason.gets_find_nothing:
  en: "“{{.side}}” does not find even the records that it has just listed, so its absences prove nothing."
  es: "«{{.side}}» no encuentra ni los registros que acaba de listar, así que sus ausencias no demuestran nada."
reason.record_unreadable:
  en: "{{with .key}}In the record {{.}}, the{{else}}Its{{end}} field “{{.field}}” is not {{if eq .kind \"time\"}}a date that can be read in only one way{{else}}a number{{end}}{{with .value}}: “{{.}}”{{end}}."
  es: "{{with .key}}En el registro {{.}}, el{{else}}Su{{end}} campo «{{.field}}» no es {{if eq .kind \"time\"}}una fecha que solo se lea de una forma{{else}}un número{{end}}{{with .value}}: «{{.}}»{{end}}."
reason.system_resting:
  en: "The system is paused, failing or asking Relevo to wait."
  es: "El sistema está en pausa, falla o pide a Relevo que espere."
reason.run_orphaned:
  en: "Its reconciliation was changed or removed in the meantime."
  es: "Su conciliación se cambió o se eliminó mientras tanto."
reason.run_under_way: {en: "A run is already under way.", es: "Ya hay una ejecución en curso."}
reason.run_ended: {en: "The run has already ended.", es: "La ejecución ya ha terminado."}
reason.interval_backwards:
  en: "There is nothing to compare: the interval ends before it starts, or lies outside the file or before “since”."
  es: "No hay nada que comparar: el intervalo acaba antes de empezar, o queda fuera del archivo o antes de «since»."
reason.upload_needed: {en: "This needs a file.", es: "Hace falta un archivo."}
reason.upload_not_taken:
  en: "This reconciliation reads both systems itself, and takes no file."
  es: "Esta conciliación lee los dos sistemas por sí misma y no admite archivos."
reason.file_too_large:
  en: "The file is larger than {{.limit}}. Export a shorter interval, or split it."
  es: "El archivo ocupa más de {{.limit}}. Exporta un intervalo más corto, o divídelo."
reason.file_unreadable:
  en: "This is neither CSV nor an .xlsx workbook without a password. Save it as one of those."
  es: "No es un CSV ni un libro .xlsx sin contraseña. Guárdalo en uno de esos formatos."
reason.file_is_page:
  en: "This file is a web page, whatever its name says. Open it in Excel, save it as .xlsx or CSV, and upload that."
  es: "Este archivo es una página web, aunque su nombre diga otra cosa. Ábrelo en Excel, guárdalo como .xlsx o CSV y sube esa copia."
reason.sheet_unclear:
  en: "The sheet “{{.sheet}}” is like the others, but has no column “{{.column}}”. The upload’s page asks whether to read it."
  es: "La hoja «{{.sheet}}» es como las demás, pero no tiene la columna «{{.column}}». La página del archivo pregunta si hay que leerla."
reason.sheets_overlap:
  en: "The same record is on several sheets, so one may be a copy of another. Say which to read on the upload’s page."
  es: "Un mismo registro está en varias hojas, así que una puede ser copia de otra. Indica cuál leer en la página del archivo."
reason.key_ambiguous:
  en: "Cell {{.cell}} says {{.value}}, which could be a number with a thousands mark, or a code. Say which on the upload’s page."
  es: "La celda {{.cell}} dice {{.value}}, que podría ser un número con separador de miles o un código. Indícalo en la página del archivo."
reason.upload_compared:
  en: "That file has already been compared. Upload it again to read it in another way."
  es: "Ese archivo ya se ha comparado. Vuelve a subirlo para leerlo de otra forma."
reason.file_has_no_rows: {en: "The file has no rows of data.", es: "El archivo no tiene filas de datos."}
reason.column_missing:
  en: "The file has no column “{{.column}}”. Its columns are: {{.columns}}."
  es: "El archivo no tiene la columna «{{.column}}». Sus columnas son: {{.columns}}."
reason.column_twice:
  en: "The file has two columns called “{{.column}}”."
  es: "El archivo tiene dos columnas llamadas «{{.column}}»."
reason.key_zeros:
  en: "The file has {{.value}} where the other system has {{.key}}. Export that column as text, so that its leading zeros stay as they are."
  es: "El archivo tiene {{.value}} donde el otro sistema tiene {{.key}}. Exporta esa columna como texto, para que los ceros iniciales no cambien."
reason.quote_unclosed:
  en: "A cell in row {{.row}} starts with a quotation mark and does not end with one, so it is unclear where it ends."
  es: "Una celda de la fila {{.row}} empieza con comillas y no acaba con ellas, así que no se sabe dónde termina."
reason.row_too_long:
  en: "Row {{.row}} has more cells than the header. A value in it probably holds the separator without quotes."
  es: "La fila {{.row}} tiene más celdas que la cabecera. Seguramente un valor contiene el separador sin comillas."
reason.number_ambiguous:
  en: "Cell {{.cell}} says {{.value}}, which could have decimals or thousands. Say which on the upload’s page."
  es: "La celda {{.cell}} dice {{.value}}, que podría llevar decimales o miles. Indícalo en la página del archivo."
reason.date_ambiguous:
  en: "Cell {{.cell}} says {{.value}}, where day and month could be either way round. Say which on the upload’s page."
  es: "La celda {{.cell}} dice {{.value}}, y no se sabe cuál es el día y cuál el mes. Indícalo en la página del archivo."
reason.cell_not_number:
  en: "Cell {{.cell}} should be a number, and says “{{.value}}”."
  es: "La celda {{.cell}} debería ser un número y dice «{{.value}}»."
reason.cell_not_date:
  en: "Cell {{.cell}} should be a date, and says “{{.value}}”."
  es: "La celda {{.cell}} debería ser una fecha y dice «{{.value}}»."
reason.formula_failed:
  en: "Cell {{.cell}} says {{.value}}: a formula has failed there. Put in its value, or remove that row."
  es: "La celda {{.cell}} dice {{.value}}: ahí ha fallado una fórmula. Escribe su valor o quita esa fila."
reason.key_rounded:
  en: "Cell {{.cell}} says {{.value}}: a spreadsheet has rounded that id. Export it again, with the column as text."
  es: "La celda {{.cell}} dice {{.value}}: una hoja de cálculo ha redondeado ese identificador. Expórtalo de nuevo con la columna como texto."
reason.row_unreadable: {en: "Row {{.row}} could not be read.", es: "No se pudo leer la fila {{.row}}."}
