package provider

import (
	"time"

	"relevo/internal/config/mapping"
)

// salesforce sends outbound messages: unsigned SOAP, with up to 100 records each.
var salesforce = &Provider{
	Name:         "salesforce",
	Branded:      true,
	Unsigned:     true,
	NeedsAccount: true,
	RetryWindow:  24 * time.Hour,
	Unwrap:       dropSessionID,
	Reply: &Reply{
		ContentType: "text/xml; charset=utf-8",
		Body: `<?xml version="1.0" encoding="UTF-8"?>` +
			`<soapenv:Envelope xmlns:soapenv="http://schemas.xmlsoap.org/soap/envelope/"><soapenv:Body>` +
			`<notificationsResponse xmlns="http://soap.sforce.com/2005/09/outbound"><Ack>true</Ack></notificationsResponse>` +
			`</soapenv:Body></soapenv:Envelope>`,
	},
	Preset: Preset{
		Each: `.Envelope.Body.notifications | {OrganizationId, ActionId} as $sender
			| .Notification | if type == "array" then .[] end | $sender + .`,
		ID:         ".Id",
		Type:       salesforceType,
		OccurredAt: ".sObject | " + salesforceChange,
		Entity:     entity(salesforceType+" | ascii_downcase", ".sObject.Id"),
		Aliases:    []string{".sObject | " + salesforceNumber},
		Search:     []string{".sObject.Email"},
		Show:       salesforceLabels(".sObject | "),
		Ignore:     []string{".sObject"}, // it is read again for each try
		Account:    ".OrganizationId",
	},
	Fetched: Preset{
		ID:         ".Id",
		Type:       ".attributes.type",
		OccurredAt: salesforceChange,
		Entity:     entity(".attributes.type | ascii_downcase", ".Id"),
		Aliases:    []string{salesforceNumber},
		Search:     []string{".Email"},
		Show:       salesforceLabels(""),
		Ignore:     []string{".LastViewedDate", ".LastReferencedDate"}, // reading a record may change them
	},
	Sample: `<?xml version="1.0" encoding="UTF-8"?>
<soapenv:Envelope xmlns:soapenv="http://schemas.xmlsoap.org/soap/envelope/" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
  <soapenv:Body>
    <notifications xmlns="http://soap.sforce.com/2005/09/outbound">
      <OrganizationId>00D000000000001EAA</OrganizationId>
      <ActionId>04k000000000001AAA</ActionId>
      <SessionId xsi:nil="true"/>
      <Notification>
        <Id>04l000000001001AAA</Id>
        <sObject xsi:type="sf:Order" xmlns:sf="urn:sobject.enterprise.soap.sforce.com">
          <sf:Id>801000000001001AAA</sf:Id>
          <sf:OrderNumber>00001001</sf:OrderNumber>
          <sf:TotalAmount>34.5</sf:TotalAmount>
          <sf:LastModifiedDate>2027-01-15T12:00:00.000Z</sf:LastModifiedDate>
        </sObject>
      </Notification>
    </notifications>
  </soapenv:Body>
</soapenv:Envelope>`,
}

const (
	salesforceType   = `.sObject["@type"] | split(":")[-1]`
	salesforceChange = ".SystemModstamp // .LastModifiedDate"
	salesforceNumber = ".OrderNumber // .CaseNumber // .ContractNumber"
)

func salesforceLabels(record string) map[string]string {
	return map[string]string{
		"number":   record + salesforceNumber,
		"amount":   record + ".TotalAmount // .Amount",
		"currency": record + ".CurrencyIsoCode",
	}
}

// dropSessionID keeps a credential for Salesforce's API out of the database.
func dropSessionID(_ *Request, data any) (any, error) {
	if message, ok := mapping.At(data, "Envelope", "Body", "notifications").(map[string]any); ok {
		delete(message, "SessionId")
	}
	return data, nil
}
