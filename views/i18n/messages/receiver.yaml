receiver.subtitle:
  en: "Where your shop and other senders deliver their webhooks, and where Relevo polls those that send none."
  es: "Donde tu tienda y otros remitentes entregan sus webhooks, y donde Relevo consulta a los que no los envían."
receiver.accepting: {en: "The receiver is accepting events.", es: "El receptor está aceptando eventos."}
receiver.accepting_more:
  en: "Each one is stored before its sender gets an answer."
  es: "Cada uno se guarda antes de responder a su remitente."
receiver.stopped:
  en: "The receiver has been stopped since {{.since}}."
  es: "El receptor está detenido desde {{.since}}."
receiver.stopped_more:
  en: "Stopped by {{.actor}}{{with .reason}}: “{{.}}”{{end}}."
  es: "Lo detuvo {{.actor}}{{with .reason}}: «{{.}}»{{end}}."
receiver.stop: {en: "Stop the receiver", es: "Detener el receptor"}
receiver.start: {en: "Start the receiver", es: "Iniciar el receptor"}
receiver.stop_effect:
  en: "Nothing will be stored, and every sender gets 503 so that it tries again. One that does not retry loses those events. To hold events safely, pause their source instead."
  es: "No se guardará nada y todos los remitentes recibirán un 503 para que reintenten. El que no reintente perderá esos eventos. Para retenerlos sin riesgo, mejor pausa su origen."
receiver.none: {en: "No sources yet", es: "Aún no hay orígenes"}
receiver.none_advice:
  en: "An admin adds your shop under Set-up, with its provider and its secret."
  es: "Un administrador añade tu tienda en Configuración, con su proveedor y su secreto."
desk.reason_optional: {en: "Reason (optional)", es: "Motivo (opcional)"}

source.accepting: {en: "Accepting", es: "Aceptando"}
source.refusing: {en: "Turning away", es: "Rechazando"}
source.stopped: {en: "Stopped", es: "Detenido"}
source.silent: {en: "Nothing has arrived yet.", es: "Aún no ha llegado nada."}
source.last_event: {en: "The last event arrived {{.ago}}.", es: "El último evento llegó {{.ago}}."}
source.paused: {en: "Its events are stored, and not sent on.", es: "Sus eventos se guardan, pero no se envían."}
source.pause: {en: "Pause this source", es: "Pausar este origen"}
source.resume: {en: "Resume this source", es: "Reanudar este origen"}
source.pause_effect:
  en: "Its events will still be accepted and stored. They wait in order until you resume it."
  es: "Sus eventos se seguirán aceptando y guardando. Esperarán en orden hasta que lo reanudes."
source.address: {en: "Address to paste into the provider", es: "Dirección que hay que pegar en el proveedor"}
source.address_private:
  en: "This is where Relevo listens. If senders reach it under another name, set “public_url” in the config."
  es: "Es donde escucha Relevo. Si los remitentes llegan por otro nombre, define «public_url» en la configuración."
source.copy: {en: "Copy", es: "Copiar"}
source.copied: {en: "Copied", es: "Copiada"}
source.outcome_accepted: {en: "Accepted", es: "Aceptados"}
source.outcome_duplicate: {en: "Received again", es: "Repetidos"}
source.outcome_invalid: {en: "Invalid", es: "No válidos"}
source.outcome_conflict: {en: "Same id, other data", es: "Mismo id, otros datos"}
source.outcome_rejected: {en: "Turned away", es: "No admitidos"}
source.all_traffic: {en: "All", es: "Todos"}
source.bad_traffic: {en: "With a problem", es: "Con problemas"}
source.rejections: {en: "Requests turned away", es: "Peticiones no admitidas"}
source.no_rejections: {en: "None in the last 7 days.", es: "Ninguna en los últimos 7 días."}
source.fix: {en: "Likely fix:", es: "Solución probable:"}
source.rejected:
  en: "{{.count}} times in all. The last was {{.ago}}, from {{.address}}, and got {{.status}}."
  es: "{{.count}} veces en total. La última, {{.ago}}, desde {{.address}}; recibió un {{.status}}."
  en1: "Once, {{.ago}}, from {{.address}}. It got {{.status}}."
  es1: "Una vez, {{.ago}}, desde {{.address}}. Recibió un {{.status}}."

reason.came_while_stopped: {en: "It came while the receiver was stopped.", es: "Llegó con el receptor detenido."}
likely_fix.came_while_stopped:
  en: "Once the receiver is started, have the sender send that time again, or run a reconciliation over it."
  es: "Con el receptor en marcha, haz que el remitente reenvíe ese periodo, o lanza una conciliación sobre él."
likely_fix.signature_missing:
  en: "Switch on signing at the sender, and check that “provider” names it. If the address is a stranger’s, do nothing."
  es: "Activa la firma en el remitente y comprueba que «provider» es el suyo. Si la dirección es de un desconocido, no hagas nada."
likely_fix.signature_wrong:
  en: "Copy the sender’s secret into “secrets” again. If it is right, check “public_url”, and that no proxy changes the body."
  es: "Vuelve a copiar el secreto del remitente en «secrets». Si es correcto, revisa «public_url» y que ningún proxy altere el cuerpo."
likely_fix.certificate_refused:
  en: "Check this machine’s clock and root certificates. If the address is a stranger’s, do nothing."
  es: "Revisa el reloj y los certificados raíz de esta máquina. Si la dirección es de un desconocido, no hagas nada."
likely_fix.certificate_unavailable:
  en: "Let this machine reach api.paypal.com by https. PayPal will send the event again."
  es: "Permite que esta máquina llegue a api.paypal.com por https. PayPal volverá a enviar el evento."
likely_fix.secret_expired:
  en: "Put the new secret in the sender, or move this one’s “until” to a later date."
  es: "Pon el secreto nuevo en el remitente o retrasa la fecha «until» de este."
likely_fix.timestamp_missing:
  en: "Have the sender add that header, or correct “signature.timestamp_header”."
  es: "Haz que el remitente añada esa cabecera o corrige «signature.timestamp_header»."
likely_fix.timestamp_stale:
  en: "Check the clocks of both machines. If the sender retries without signing anew, raise “tolerance”."
  es: "Revisa los relojes de ambas máquinas. Si el remitente reintenta sin volver a firmar, sube «tolerance»."
likely_fix.body_too_large:
  en: "Raise “max_body”, or have the sender send less at a time."
  es: "Sube «max_body» o haz que el remitente envíe menos cada vez."
likely_fix.body_too_dense:
  en: "Have the sender send less at a time, or raise “max_body” and give Relevo more memory."
  es: "Haz que el remitente envíe menos cada vez, o sube «max_body» y da más memoria a Relevo."
likely_fix.batch_too_long: {en: "Have the sender send smaller batches.", es: "Haz que el remitente envíe lotes más pequeños."}
likely_fix.address_refused:
  en: "If it is the sender’s, add it to “allow_ips”. If it is your own proxy’s, add it to “trusted_proxies”."
  es: "Si es del remitente, añádela a «allow_ips». Si es de tu propio proxy, añádela a «trusted_proxies»."
likely_fix.account_wrong:
  en: "Give the other account a source of its own, or correct “account”."
  es: "Crea un origen propio para la otra cuenta o corrige «account»."
likely_fix.method_refused: {en: "Set the sender to use POST.", es: "Configura el remitente para que use POST."}
likely_fix.other:
  en: "Paste what the sender sends into “Try an event”, to see what is wrong with it."
  es: "Pega lo que envía el remitente en «Probar un evento» para ver qué le pasa."

secret.title: {en: "Secrets, in the order of the configuration", es: "Secretos, en el orden de la configuración"}
secret.name: {en: "Secret {{.number}}", es: "Secreto {{.number}}"}
secret.latest: {en: "Verified the last request", es: "Verificó la última petición"}
secret.expired: {en: "Expired", es: "Caducado"}
secret.used: {en: "Last used {{.ago}}.", es: "Usado por última vez {{.ago}}."}
secret.unused: {en: "It has verified no request.", es: "No ha verificado ninguna petición."}
secret.ends: {en: "It expires on {{.at}}.", es: "Caduca el {{.at}}."}
secret.ended: {en: "It expired on {{.at}}.", es: "Caducó el {{.at}}."}
secret.retire:
  en: "The sender has used only another for over a day, so this one can be retired."
  es: "El remitente lleva más de un día usando solo otro, así que este se puede retirar."

contract.title: {en: "What the sender needs to know", es: "Lo que debe saber el remitente"}
contract.provider: {en: "Provider", es: "Proveedor"}
contract.signature: {en: "Signature", es: "Firma"}
contract.tolerance:
  en: "The signed time must be within {{.span}} of now."
  es: "La hora firmada no puede alejarse más de {{.span}} de la actual."
contract.account: {en: "Account", es: "Cuenta"}
contract.addresses: {en: "Only from", es: "Solo desde"}
contract.mode: {en: "Mode", es: "Modo"}
contract.test_only: {en: "Test events only. Real ones are skipped.", es: "Solo eventos de prueba. Los reales se omiten."}
contract.types: {en: "Types and versions", es: "Tipos y versiones"}
contract.any_version: {en: "any version", es: "cualquier versión"}
contract.versions: {en: "version {{.versions}}", es: "versión {{.versions}}"}
contract.schema: {en: "checked against a schema", es: "validado con un esquema"}
contract.others_skipped: {en: "A type that no flow takes is stored and skipped.", es: "Un tipo que ningún flujo recoge se guarda y se omite."}
contract.others_parked: {en: "A type that no flow takes becomes a dead letter.", es: "Un tipo que ningún flujo recoge se aparta."}
contract.limits: {en: "Limits", es: "Límites"}
contract.limits_are:
  en: "A body of up to {{.size}}, also once unpacked; {{.batch}} events in a batch; 16 KiB of headers; 30 seconds to send it all."
  es: "Un cuerpo de hasta {{.size}}, también descomprimido; {{.batch}} eventos por lote; 16 KiB de cabeceras; 30 segundos para enviarlo todo."
contract.order: {en: "Order", es: "Orden"}
contract.order_by:
  en: "Events may arrive in any order. Those of one record are put in order by {{.expression}}."
  es: "Los eventos pueden llegar en cualquier orden. Los de un mismo registro se ordenan por {{.expression}}."
contract.order_by_time:
  en: "Events may arrive in any order. Those of one record are put in order by when they happened, or by arrival if they do not say."
  es: "Los eventos pueden llegar en cualquier orden. Los de un mismo registro se ordenan por cuándo ocurrieron o, si no lo dicen, por llegada."
contract.order_fetched:
  en: "Order does not matter: each webhook is only a notice, and Relevo reads the present record."
  es: "El orden da igual: cada webhook es solo un aviso y Relevo lee el registro actual."
contract.retries: {en: "Retries", es: "Reintentos"}
contract.retry_window:
  en: "This provider retries for about {{.span}}. After a longer stop, only a reconciliation finds what was missed."
  es: "Este proveedor reintenta durante {{.span}}, más o menos. Tras una parada más larga, solo una conciliación encuentra lo perdido."
contract.retry_unknown:
  en: "This sender is not known to retry. It should, after a 503 or no answer, with the same id."
  es: "No consta que este remitente reintente. Debería hacerlo, con el mismo id, tras un 503 o si no hay respuesta."
contract.answer: {en: "What 200 means", es: "Qué significa un 200"}
contract.stored:
  en: "The event is safely stored. It may not have reached the other systems yet."
  es: "El evento está guardado. Puede que aún no haya llegado a los demás sistemas."
contract.bad_gets_200:
  en: "An invalid event gets 200 too, and is kept as a dead letter."
  es: "Un evento no válido también recibe un 200, y se aparta."
contract.bad_gets_422:
  en: "An invalid event gets 422, and is kept as a dead letter."
  es: "Un evento no válido recibe un 422, y se aparta."
contract.keys: {en: "Repeats", es: "Repeticiones"}
contract.keys_kept:
  en: "An event is known by {{.expression}}. Its key is kept for {{.span}}, and a repeat within that time does nothing twice."
  es: "Cada evento se reconoce por {{.expression}}. Su clave se conserva {{.span}}, y en ese plazo una repetición no duplica nada."

scheme.none: {en: "None.", es: "Ninguna."}
scheme.hmac:
  en: "HMAC-{{.algorithm}} of {{with .timestamp}}the header {{.}}, a dot and {{end}}the body, in {{.encoding}}, in the header {{.header}}{{with .prefix}}, after “{{.}}”{{end}}."
  es: "HMAC-{{.algorithm}} sobre {{with .timestamp}}la cabecera {{.}}, un punto y {{end}}el cuerpo, en {{.encoding}}, en la cabecera {{.header}}{{with .prefix}}, tras «{{.}}»{{end}}."
scheme.token:
  en: "The secret itself, {{with .header}}in the header {{.}}{{else}}as a bearer token, as Basic auth or in ?access_token={{end}}."
  es: "El propio secreto, {{with .header}}en la cabecera {{.}}{{else}}como token Bearer, con autenticación Basic o en ?access_token={{end}}."
scheme.standard: {en: "HMAC-SHA256 of the id, the time and the body, in webhook-signature.", es: "HMAC-SHA256 del id, la hora y el cuerpo, en webhook-signature."}
scheme.bigcommerce: {en: "HMAC-SHA256 of the id, the time and the body, in webhook-signature.", es: "HMAC-SHA256 del id, la hora y el cuerpo, en webhook-signature."}
scheme.stripe: {en: "HMAC-SHA256 of the time and the body, in Stripe-Signature.", es: "HMAC-SHA256 de la hora y el cuerpo, en Stripe-Signature."}
scheme.slack: {en: "HMAC-SHA256 of the time and the body, in X-Slack-Signature.", es: "HMAC-SHA256 de la hora y el cuerpo, en X-Slack-Signature."}
scheme.shopify: {en: "HMAC-SHA256 of the body, in X-Shopify-Hmac-Sha256.", es: "HMAC-SHA256 del cuerpo, en X-Shopify-Hmac-Sha256."}
scheme.woocommerce: {en: "HMAC-SHA256 of the body, in X-WC-Webhook-Signature.", es: "HMAC-SHA256 del cuerpo, en X-WC-Webhook-Signature."}
scheme.github: {en: "HMAC-SHA256 of the body, in X-Hub-Signature-256.", es: "HMAC-SHA256 del cuerpo, en X-Hub-Signature-256."}
scheme.mollie: {en: "HMAC-SHA256 of the body, in X-Mollie-Signature.", es: "HMAC-SHA256 del cuerpo, en X-Mollie-Signature."}
scheme.holded: {en: "HMAC-SHA256 of the body, in X-Holded-Webhook-Signature.", es: "HMAC-SHA256 del cuerpo, en X-Holded-Webhook-Signature."}
scheme.tiendanube: {en: "HMAC-SHA256 of the body, in X-Linkedstore-HMAC-SHA256.", es: "HMAC-SHA256 del cuerpo, en X-Linkedstore-HMAC-SHA256."}
scheme.sendcloud: {en: "HMAC-SHA256 of the body, in Sendcloud-Signature.", es: "HMAC-SHA256 del cuerpo, en Sendcloud-Signature."}
scheme.monei: {en: "HMAC-SHA256 of the time and the body, in MONEI-Signature.", es: "HMAC-SHA256 de la hora y el cuerpo, en MONEI-Signature."}
scheme.redsys:
  en: "HMAC-SHA256 or HMAC-SHA512 of Ds_MerchantParameters, with a key for each order, in Ds_Signature."
  es: "HMAC-SHA256 o HMAC-SHA512 de Ds_MerchantParameters, con una clave por pedido, en Ds_Signature."
scheme.paypal:
  en: "PayPal’s RSA signature of the request’s id, the time, the webhook’s id and a checksum of the body, in PayPal-Transmission-Sig."
  es: "Firma RSA de PayPal del id de la petición, la hora, el id del webhook y una suma del cuerpo, en PayPal-Transmission-Sig."
scheme.hubspot:
  en: "HMAC-SHA256 of the method, the address, the body and the time, in X-HubSpot-Signature-v3."
  es: "HMAC-SHA256 del método, la dirección, el cuerpo y la hora, en X-HubSpot-Signature-v3."
scheme.mercadopago:
  en: "HMAC-SHA256 of the resource’s id, the request’s id and the time, in X-Signature."
  es: "HMAC-SHA256 del id del recurso, el id de la petición y la hora, en X-Signature."
scheme.square:
  en: "HMAC-SHA256 of the address and the body, in X-Square-HmacSha256-Signature."
  es: "HMAC-SHA256 de la dirección y el cuerpo, en X-Square-HmacSha256-Signature."
scheme.adyen:
  en: "HMAC-SHA256 of eight fields of each item, in its additionalData.hmacSignature."
  es: "HMAC-SHA256 de ocho campos de cada elemento, en su additionalData.hmacSignature."

try.title: {en: "Try an event", es: "Probar un evento"}
try.subtitle:
  en: "See what Relevo would do if “{{.source}}” sent this. Relevo signs it for you."
  es: "Mira qué haría Relevo si «{{.source}}» enviara esto. Relevo lo firma por ti."
try.body: {en: "The event, as the sender would post it", es: "El evento, tal como lo enviaría el remitente"}
try.type: {en: "Type, if the sender names it in a header", es: "Tipo, si el remitente lo indica en una cabecera"}
try.try: {en: "Try without sending", es: "Probar sin enviar"}
try.send: {en: "Send for real", es: "Enviar de verdad"}
try.send_reason: {en: "Reason for sending it", es: "Motivo del envío"}
try.send_effect:
  en: "A manager can send it for real. It then reaches the other systems like any event, and the audit log says who sent it."
  es: "Un responsable puede enviarlo de verdad. Llegará a los demás sistemas como cualquier evento y quedará registrado quién lo envió."
try.no_event: {en: "This holds no event: it is a greeting, or an empty batch.", es: "Esto no contiene ningún evento: es un saludo o un lote vacío."}
try.nothing_sent: {en: "Nothing was stored or sent.", es: "No se ha guardado ni enviado nada."}
try.would_accept: {en: "It would be accepted, and cause these calls.", es: "Se aceptaría y provocaría estas llamadas."}
try.would_wait: {en: "It would be accepted, and wait.", es: "Se aceptaría y quedaría a la espera."}
try.would_send_nothing: {en: "It would be accepted, and cause no call.", es: "Se aceptaría y no provocaría ninguna llamada."}
try.would_park: {en: "It would be set aside as a dead letter.", es: "Quedaría como mensaje apartado."}
try.would_skip: {en: "It would be stored, and not sent on.", es: "Se guardaría y no se enviaría."}
try.would_fail: {en: "It would be accepted, and then fail at “{{.step}}”.", es: "Se aceptaría y luego fallaría en «{{.step}}»."}
try.would_repeat: {en: "Event {{.event}} already has this id.", es: "El evento {{.event}} ya tiene este id."}
try.would_repeat_more:
  en: "With the same data nothing would happen; with other data it would be set aside."
  es: "Con los mismos datos no pasaría nada; con otros, se apartaría."
try.awaits:
  en: "Its request needs the answer to {{.steps}}, which only a real call gives."
  es: "Su petición necesita la respuesta a {{.steps}}, que solo da una llamada real."
try.sent_accepted: {en: "It was sent, and accepted.", es: "Se envió y se aceptó."}
try.sent_duplicate: {en: "It had already arrived, so nothing was done twice.", es: "Ya había llegado, así que no se hizo nada dos veces."}
try.sent_conflict: {en: "It was sent, and set aside.", es: "Se envió y quedó apartado."}
try.sent_invalid: {en: "It was sent, and set aside as invalid.", es: "Se envió y quedó apartado por no ser válido."}
try.see_event: {en: "See event {{.event}}", es: "Ver el evento {{.event}}"}
action.event.send: {en: "{{.actor}} sent an event by hand.", es: "{{.actor}} envió un evento a mano."}
reason.paste_unsigned:
  en: "Relevo could not sign it as the sender would: {{.detail}}."
  es: "Relevo no pudo firmarlo como lo haría el remitente: {{.detail}}."
reason.receiver_stopped: {en: "The receiver is stopped, so nothing can be sent.", es: "El receptor está detenido, así que no se puede enviar nada."}
