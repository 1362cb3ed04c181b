package pretend

import (
	"bytes"
	"net/http"
	"strings"

	"github.com/beevik/etree"
)

const (
	soapNamespace = "http://schemas.xmlsoap.org/soap/envelope/"
	crmNamespace  = "urn:crm"
)

func (crm *CRM) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodPost {
		w.Header().Set("Allow", http.MethodPost)
		http.Error(w, "SOAP requests are POSTs", http.StatusMethodNotAllowed)
		return
	}
	c, ok := readCall(w, r)
	if !ok {
		return
	}
	operation := strings.TrimPrefix(strings.Trim(r.Header.Get("SOAPAction"), `"`), crmNamespace+"/")
	crm.serve(w, c, route{
		name:   operation,
		writes: operation != RouteFindSale,
		handle: func(c *call) answer { return crm.dispatch(c, operation) },
	})
}

func (crm *CRM) dispatch(c *call, operation string) answer {
	doc := etree.NewDocument()
	if err := doc.ReadFromBytes(c.body); err != nil || doc.Root() == nil {
		return soapFault("Client", "El mensaje no es XML bien formado.")
	}
	envelope := doc.Root()
	if envelope.Tag != "Envelope" || envelope.NamespaceURI() != soapNamespace {
		return soapFault("VersionMismatch", "Se esperaba un sobre SOAP 1.1.")
	}
	token := envelope.FindElement("Header/Security/UsernameToken")
	if token == nil || childText(token, "Username") != crm.options.User || childText(token, "Password") != crm.options.Password {
		return soapFault("Client.Authentication", "Usuario o contraseña incorrectos.")
	}
	request := envelope.FindElement("Body/*")
	if request == nil || request.Tag != operation || request.NamespaceURI() != crmNamespace {
		return soapFault("Client", "El cuerpo no corresponde a la cabecera SOAPAction.")
	}
	switch operation {
	case RouteAddSale:
		return crm.addSale(c, request)
	case RouteFindSale:
		return crm.findSale(c, request)
	case RouteRemoveSale:
		return crm.removeSale(c, request)
	default:
		return soapFault("Client", "La operación "+operation+" no existe.")
	}
}

func childText(parent *etree.Element, name string) string {
	if child := parent.SelectElement(name); child != nil {
		return strings.TrimSpace(child.Text())
	}
	return ""
}

func responseTo(request *etree.Element) *etree.Element {
	response := etree.NewElement(request.Tag + "Response")
	response.CreateAttr("xmlns", crmNamespace)
	return response
}

func soapAnswer(content *etree.Element) answer {
	envelope := etree.NewElement("soap:Envelope")
	envelope.CreateAttr("xmlns:soap", soapNamespace)
	envelope.CreateElement("soap:Body").AddChild(content)
	body := bytes.NewBufferString(`<?xml version="1.0" encoding="utf-8"?>`)
	envelope.WriteTo(body, &etree.WriteSettings{})
	return answer{http.StatusOK, http.Header{"Content-Type": {"text/xml; charset=utf-8"}}, body.Bytes()}
}

// soapFault is always a 500 in SOAP 1.1, whoever is to blame.
func soapFault(code, message string) answer {
	fault := etree.NewElement("soap:Fault")
	fault.CreateElement("faultcode").SetText("soap:" + code)
	fault.CreateElement("faultstring").SetText(message)
	a := soapAnswer(fault)
	a.status = http.StatusInternalServerError
	return a
}
