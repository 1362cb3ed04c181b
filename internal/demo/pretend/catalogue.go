package pretend

import "fmt"

// DiscontinuedSKU is still on sale in the shop, but a new ERP refuses it.
const DiscontinuedSKU = "LOT-NAV-24"

// product has its price with IVA included, as Spanish shops must show it.
type product struct {
	sku, title, vendor string
	price              Cents
	iva                int // per cent
	grams              int
}

var discontinued = product{DiscontinuedSKU, "Lote de Navidad, edición anterior", "La Despensa de Íñigo", 8900, 10, 5200}

var novelty = product{"ACE-PIC-5L", "Aceite de oliva virgen extra picual, garrafa de 5 l", "Almazara Sierra Mágina", 5890, 4, 4700}

// Items is a file of the ERP's code for each of the shop's. It lacks the shop's novelty.
func Items() []byte {
	file := fmt.Appendf(nil, "sku,item\n%s,%[1]s\n", DiscontinuedSKU)
	for n, p := range catalogue {
		file = fmt.Appendf(file, "%s,%06d\n", p.sku, 4100+n*10)
	}
	return file
}

var catalogue = []product{
	{"ACE-PIC-500", "Aceite de oliva virgen extra picual, 500 ml", "Almazara Sierra Mágina", 1250, 4, 850},
	{"ACE-ARB-5L", "Aceite de oliva arbequina, garrafa de 5 l", "Almazara Sierra Mágina", 5490, 4, 4700},
	{"JAM-BEL-100", "Jamón ibérico de bellota loncheado, 100 g", "Dehesa Peñalba", 1895, 10, 120},
	{"PAL-CEB-5K", "Paleta ibérica de cebo, 5 kg", "Dehesa Peñalba", 11900, 10, 5000},
	{"QUE-MAN-1K", "Queso manchego curado, 1 kg", "Quesería Cañada Real", 2680, 4, 1050},
	{"VIN-RIO-CRZ", "Rioja crianza, 75 cl", "Bodegas Viña Añeja", 1145, 21, 1250},
	{"VIN-ALB-750", "Albariño Rías Baixas, 75 cl", "Adega Muíño", 1390, 21, 1250},
	{"CON-ANC-85", "Anchoas de Santoña en aceite, 85 g", "Conservas Peña & Hijos", 975, 10, 130},
	{"CON-MEJ-115", "Mejillones en escabeche, 115 g", "Conservas Peña & Hijos", 460, 10, 160},
	{"ESP-AZA-2", "Azafrán de La Mancha en hebras, 2 g", "Especias Alcázar", 1720, 10, 30},
	{"ESP-PIM-75", "Pimentón de la Vera ahumado, 75 g", "Especias Alcázar", 345, 10, 110},
	{"DUL-TUR-300", "Turrón de Jijona artesano, 300 g", "Obrador Ibáñez", 1050, 10, 330},
	{"MEN-PAE-38", "Paellera de acero pulido, 38 cm", "Forja Levantina", 2495, 21, 1400},
	{"MEN-CAZ-28", "Cazuela de barro de Pereruela, 28 cm", "Alfarería Núñez", 1980, 21, 1900},
}

type city struct{ name, province, provinceCode, zip string }

var cities = []city{
	{"Madrid", "Madrid", "M", "28004"},
	{"Alcalá de Henares", "Madrid", "M", "28801"},
	{"Barcelona", "Barcelona", "B", "08012"},
	{"València", "Valencia", "V", "46005"},
	{"Sevilla", "Sevilla", "SE", "41003"},
	{"Málaga", "Málaga", "MA", "29015"},
	{"A Coruña", "A Coruña", "C", "15003"},
	{"Logroño", "La Rioja", "LO", "26001"},
	{"Zaragoza", "Zaragoza", "Z", "50006"},
	{"Gijón", "Asturias", "O", "33201"},
	{"Cáceres", "Cáceres", "CC", "10003"},
	{"León", "León", "LE", "24002"},
	{"Córdoba", "Córdoba", "CO", "14008"},
}

var (
	firstNames = []string{
		"María", "José", "Lucía", "Íñigo", "Begoña", "Álvaro", "Nuria", "Andrés", "Carmen", "Jordi",
		"Ainhoa", "Raúl", "Sofía", "Joaquín", "Inés", "Óscar", "Pilar", "Adrián", "Uxía", "Manuel",
	}
	surnames = []string{
		"García", "Muñoz", "Fernández", "Ibáñez", "López", "Peña", "Martínez", "Núñez", "Sánchez", "Puig",
		"Etxeberria", "Ordóñez", "Romero", "Argüelles", "Castaño", "Díaz", "Navarro", "Gómez", "Vidal", "Jiménez",
	}
	streets = []string{
		"Calle Mayor", "Avenida de la Constitución", "Plaza de España", "Calle de Ramón y Cajal",
		"Paseo de la Estación", "Calle Doña Urraca", "Ronda de San Antón", "Travesía del Peñón",
	}
	companies = []string{
		"Muñoz & Peña Asesores, S.L.", "Hostelería Cañas & Tapas del Sur, S.L.", "Construcciones Ordóñez, S.A.",
		"Taberna L'Àncora, S.C.P.",
	}
	notes = []string{
		"Entregar por la tarde, por favor.", "Es un regalo: no incluir la factura.",
		"Si no hay nadie, dejar en conserjería.", "Llamar antes de subir; el timbre no funciona.",
	}
	mailDomains = []string{"example.com", "example.org", "example.net"}
)
