# Has each kind of mapping that a config can have, so that its keys can be held against the JSON Schema.
owner: ops@example.com
sources:
  shop:
    provider: hmac
    secrets: [{value: '${SECRET}', until: 2027-01-15T00:00:00Z}]
    signature: {encoding: base64}
    account: acme
    fetch: {system: erp, path: '/orders/\(.id)'}
    poll: {system: erp, every: 1m, list: {items: .}, key: .id}
    event: {account: .shop, show: {number: .number}}
    contracts: {order.confirmed: {versions: [1], schema: {type: object}}}
systems:
  erp:
    url: https://erp.example.com
    auth: {oauth2: {token_url: 'https://erp.example.com/token', client_id: a, client_secret: b}}
    tls: {}
    test: {path: /me}
    expect: {error: .error}
    idempotency: {kept: 24h}
    retry: {attempts: 5, budget: 20%}
    breaker: {cooldown: 1m30s}
  crm: {url: 'https://crm.example.com', auth: {basic: {user: a}}}
  till: {url: 'https://till.example.com', auth: {api_key: {header: X-Key, value: a}}}
  books: {url: 'https://books.example.com', auth: {session: {login: {path: /login}}}}
flows:
  first:
    source: shop
    steps:
      - name: create
        system: erp
        once: create:\(.id)
        soap: {version: 1.2, body: <a/>, security: {user: a, password: b}}
        lookup: {found: .}
        undo: {method: DELETE}
  second: {source: shop, after: {flow: first}, steps: {name: update, system: erp}}
reconciliations:
  orders:
    truth: &side {system: erp, summary: {count: .n}, list: {items: .}, get: {path: '/\($key)', found: .}, key: .id, fields: {total: .total}}
    copy: *side
    compare: {total: {as: money}}
    fix: {missing: {flow: first}, different: {flow: second}}
  export:
    truth: *side
    copy: {upload: {dates: dmy}, key: .id, fields: {total: .total}}
alerts:
  email: {smtp: '${SMTP_URL}', from: relevo@example.com}
  digest: {schedule: '0 8 * * *', to: boss@example.com}
  rules: [{kind: oldest_waiting, system: erp, over: 5m}]
oidc: {issuer: 'https://login.example.com', client_id: a, roles: {admin: [it]}}
retention: {bodies: 30d}
retired: {systems: [old-erp]}
approvals: [{over: 1000 EUR, managers: 2}]
tables:
  skus:
    columns: [sku, item]
    edit: support
deadlines:
  ship:
    label:
      es: Envío
    entity: order
    reach: shipped
    within: 48h
    calendar: office
calendars:
  office:
    hours: '09:00-18:00'
