# What the receiver tells a sender, and more of what it tells the dashboard.
reason.sender_unproven:
  en: "The signature or its timestamp was not accepted. The dashboard's Receiver page says why."
  es: "No se aceptó la firma o su hora. La página Receptor del panel explica el motivo."
reason.sender_barred:
  en: "This sender may not post here. The dashboard's Receiver page says why."
  es: "Este remitente no puede enviar aquí. La página Receptor del panel explica el motivo."
reason.not_stored:
  en: "The message was not stored. Send it again shortly."
  es: "El mensaje no se guardó. Vuelve a enviarlo en un momento."
reason.method_refused:
  en: "The message was not sent with POST."
  es: "El mensaje no se envió con POST."
reason.sent_again:
  en: "Its sender sent a mended one, {{.event}}, which went on in its place."
  es: "El remitente envió uno corregido, {{.event}}, que siguió adelante en su lugar."
reason.already_received:
  en: "Its sender had already sent it again, as {{.first}}."
  es: "El remitente ya lo había enviado de nuevo, como {{.first}}."
reason.body_purged:
  en: "The event's data is no longer kept, so it can't be sent again."
  es: "Los datos del evento ya no se conservan, así que no se puede reenviar."
