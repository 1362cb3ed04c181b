owner: ${OWNER_EMAIL}

sources:
  shop:
    provider: shopify
    secrets:
      - value: ${SHOPIFY_SECRET}
    silence: 6h   # alert when nothing arrives for this long

systems:
  erp:
    url: ${ERP_URL}

flows:
  orders:
    source: shop
    types: [orders/create]
    steps:
      - {name: create, system: erp, path: /orders, once: 'create-order:\(.id)', repeatable: false}
