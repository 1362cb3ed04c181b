package demo

import (
	"time"

	"relevo/internal/demo/drill"
	"relevo/internal/demo/pretend"
)

const (
	// slowness is past the config's timeout, and within its settle. Any longer, and
	// a write would land after Relevo had been promised that none could.
	slowness = 8 * time.Second
	throttle = 10 * time.Second
)

// panel puts the three systems in the hands of the drills page.
func (w *World) panel() []drill.System {
	return []drill.System{onPanel("shop", w.Shop.System), onPanel("erp", w.ERP.System), onPanel("crm", w.CRM.System)}
}

func onPanel(name string, system *pretend.System) drill.System {
	return drill.System{
		Name: name,
		Fault: func() drill.Fault {
			if fault := system.Fault(); fault.Kind != "" && fault.Next == 0 { // Trade's mishaps end by themselves
				return drill.Fault(fault.Kind)
			}
			return drill.Healthy
		},
		SetFault: func(fault drill.Fault) {
			switch kind := pretend.FaultKind(fault); {
			case fault == drill.Healthy:
				system.Heal()
			case kind == pretend.Throttled:
				system.SetFault(pretend.Fault{Kind: kind, RetryAfter: throttle})
			default:
				system.SetFault(pretend.Fault{Kind: kind, Delay: slowness})
			}
		},
	}
}
