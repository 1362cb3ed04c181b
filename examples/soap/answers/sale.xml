<soap:Envelope xmlns:soap="http://schemas.xmlsoap.org/soap/envelope/">
  <soap:Body>
    <AddSaleResponse xmlns="urn:crm"><SaleId>V-1</SaleId><Customer>Sample Customer</Customer></AddSaleResponse>
  </soap:Body>
</soap:Envelope>
