owner: ${OWNER_EMAIL}
public_url: ${RELEVO_URL}
trusted_proxies: [127.0.0.1]   # nginx, whose X-Forwarded-For is believed

sources:
  shop:
    provider: shopify
    secrets:
      - value: ${SHOPIFY_SECRET}

systems:
  erp:
    url: ${ERP_URL}

flows:
  orders:
    source: shop
    types: [orders/create]
    steps:
      - {name: create, system: erp, path: /orders, once: 'create-order:\(.id)', repeatable: false}
