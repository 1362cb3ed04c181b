package cli

import "relevo/examples"

type schemaCommand struct{}

func (schemaCommand) Run(r *run) error {
	r.printf("%s", examples.Schema)
	return nil
}
