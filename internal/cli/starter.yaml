# Check this file with `relevo check`, and see what an order would cause with
# `relevo try shop sample-event.json`. ${NAME} takes a value from the environment.

owner: ops@example.com   # who answers for dead letters and alerts

sources:
  shop:                  # receives at POST /hooks/shop
    label: {es: Tienda, en: Shop}   # what the dashboard calls it
    provider: shopify    # or hmac, stripe, woocommerce, and a dozen more
    secrets:
      - value: FRESH_SECRET   # put the one that Shopify gives you in its place

systems:
  erp:
    label: ERP
    url: http://127.0.0.1:9000/api
    # auth: {bearer: '${ERP_TOKEN}'}
    # idempotency: {header: Idempotency-Key, kept: 24h}   # only if the ERP honours keys

flows:
  orders:
    label: {es: Pedido nuevo, en: New order}
    source: shop
    types: [orders/create]   # other types are stored, and go nowhere
    steps:
      - name: create
        label: {es: Pedido, en: Order}
        system: erp
        path: /orders                # the order is posted as it came; `json:` reshapes it
        once: create-order:\(.id)    # one write for each order, however many events ask
        repeatable: false            # after a timeout, ask a person and don't risk a second order
