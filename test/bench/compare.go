package main

const threeSteps = source + `
systems:
  erp: &system {url: '${ERP}', concurrency: 256, idempotency: {kept: 24h}}
  crm: *system
  warehouse: *system
flows:
  orders:
    source: shop
    steps:
      - {name: create, system: erp, path: /steps/order, once: 'create-order:\(.order.id)', reference: .id}
      - {name: sale, system: crm, path: /steps/sale, once: 'sale:\(.order.id)'}
      - {name: pick, system: warehouse, path: /orders, once: 'pick:\(.order.id)'}
`

// standing is one gateway's figures in one round.
type standing struct{ oneStep, threeSteps, toAccept, toArrive, memory, threeStepsMemory float64 }

func (b *bench) stand(oneStep, threeSteps func() *site) (f standing) {
	s := oneStep()
	f.toAccept, f.toArrive = s.delays()
	f.oneStep, f.memory = s.sustained(*sustain), s.memory("VmHWM")
	s.close()
	s = threeSteps()
	defer s.close()
	f.threeSteps, f.threeStepsMemory = s.sustained(*sustain/2), s.memory("VmHWM")
	return f
}

func (b *bench) standRelevo(p product) standing {
	return b.stand(func() *site { return b.open(p, settings, 0) }, func() *site { return b.open(p, threeSteps, 0) })
}

func (b *bench) standPeer(flags ...string) standing {
	return b.stand(func() *site { return b.openPeer(flags, "/orders") }, func() *site { return b.openPeer(flags, "/steps/order", "/steps/sale", "/orders") })
}

// compare measures Relevo, its last release and the peer in turn.
func compare(b *bench) {
	names := []string{"Relevo", "the release", "DBOS, order in memory", "DBOS, partitioned queue"}
	const each = 10
	figures := inRounds(func() (figures []float64) {
		all := []standing{b.standRelevo(b.current), b.standRelevo(b.released()), b.standPeer(), b.standPeer("-queue")}
		own := all[0]
		for _, f := range all {
			figures = append(figures, f.oneStep, own.oneStep/f.oneStep, f.threeSteps, own.threeSteps/f.threeSteps,
				f.toArrive, own.toArrive/f.toArrive, f.toAccept, own.toAccept/f.toAccept, f.memory, f.threeStepsMemory)
		}
		return figures
	})
	for i, name := range names {
		f := figures[i*each:]
		report(name+": one step", "%.0f/s; Relevo's is %.2f times that", f[0], f[1])
		report("  three steps", "%.0f/s; %.2f times", f[2], f[3])
		report("  p95 to the destination, at 200/s", "%.2f ms; %.2f times", f[4], f[5])
		report("  p95 to the 200", "%.2f ms; %.2f times", f[6], f[7])
		report("  memory at its peak", "%.0f MB; with three steps, %.0f MB", f[8], f[9])
	}
}
