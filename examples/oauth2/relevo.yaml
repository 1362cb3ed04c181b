owner: ${OWNER_EMAIL}
public_url: ${RELEVO_URL}

sources:
  shop:
    label: {es: Tienda, en: Shop}
    provider: shopify
    secrets:
      - value: ${SHOPIFY_SECRET}

systems:
  erp:   # Relevo signs in as itself, with client credentials
    label: ERP
    url: ${ERP_URL}
    auth:
      oauth2:
        token_url: ${TOKEN_URL}
        client_id: ${CLIENT_ID}
        client_secret: ${CLIENT_SECRET}
        scopes: [orders]
  books:   # Relevo acts for a user who has consented
    label: {es: Contabilidad, en: Accounting}
    url: ${BOOKS_URL}
    auth:
      oauth2:
        token_url: ${TOKEN_URL}
        client_id: ${CLIENT_ID}
        client_secret: ${CLIENT_SECRET}
        refresh_token: ${REFRESH_TOKEN}   # only the first: Relevo keeps those that replace it

flows:
  orders:
    label: {es: Pedidos, en: Orders}
    source: shop
    types: [orders/create, orders/updated]
    steps:
      - {name: order, system: erp, method: PUT, path: '/orders/\(.id)'}
      - {name: sale, system: books, method: PUT, path: '/sales/\(.id)', json: '{total: .total_price, currency}'}

oidc:
  issuer: ${ISSUER_URL}
  client_id: ${CLIENT_ID}
  client_secret: ${CLIENT_SECRET}
  roles: {claim: groups, support: [helpdesk], manager: [finance], admin: [it]}
