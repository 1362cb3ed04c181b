package remote

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/models"
)

// What jq has made of a secret can't be found by looking for the secret. It is found by running the
// expression again with decoys, and stored as the means to make it again when the request is sent.

// A rerun is an expression's result with decoys for its secrets.
type rerun struct {
	expr   *mapping.Expr
	input  any
	decoy  any               // null if it failed
	decoys map[string]string // by name
	real   map[string]string
}

// rerun is nil for an expression that has no secrets.
func (b *builder) rerun(expr *mapping.Expr, input any) *rerun {
	r := &rerun{expr: expr, input: input, real: map[string]string{}, decoys: map[string]string{}}
	maps.Copy(r.real, expr.Secrets())
	for name, secret := range b.secrets {
		variable, _, _ := strings.Cut(name, ".")
		if (variable == secretsName || variable == sessionName) && expr.Uses(variable) && mapping.IsSecret(name, secret) {
			r.real[name] = secret
		}
	}
	if len(r.real) == 0 {
		return nil
	}
	own, _ := b.vars[secretsName].(map[string]any)
	own = maps.Clone(own)
	vars := b.vars.Aside("").With(secretsName, own)
	for name, secret := range r.real {
		r.decoys[name] = mapping.Decoy(name, secret)
		if member, isOwn := strings.CutPrefix(name, secretsName+"."); isOwn {
			own[member] = r.decoys[name]
		} else if name == sessionName {
			vars[name] = r.decoys[name]
		}
	}
	r.decoy, _ = expr.WithDecoys().One(input, vars)
	return r
}

// isPlain reports whether a value holds its secrets only as they are, where hide will find them.
func (r *rerun) isPlain(value, decoy any) bool {
	text, isText := value.(string)
	other, isOtherText := decoy.(string)
	if !isText || !isOtherText {
		return mapping.Same(value, decoy)
	}
	for _, name := range longestFirst(r.real) {
		if secret := r.real[name]; text == secret || len(secret) >= mapping.ShortestInside {
			other = strings.ReplaceAll(other, r.decoys[name], secret)
		}
	}
	return text == other
}

// markDerived makes the blank for the value at a path of an expression's result.
func (b *builder) markDerived(r *rerun, path []any, value any, in place) string {
	given, secrets := map[string]any{}, mapping.Vars{}
	for _, name := range r.expr.Scope() {
		if name == secretsName || name == sessionName {
			secrets[name] = b.vars[name]
		} else if r.expr.Uses(name) {
			given[name] = nil
		}
	}
	derivation := &models.Derivation{Source: r.expr.Source, Definitions: r.expr.Definitions(), Path: mapping.Encode(path)}
	alone, why := r.expr.One(nil, secrets.With(mapping.Now, 0))
	derivation.Constant = why == nil && mapping.TextOf(memberAt(alone, path)) == mapping.TextOf(value)
	if !derivation.Constant {
		for name := range given {
			given[name] = b.vars[name]
		}
		given["."], given[mapping.Now] = r.input, b.vars[mapping.Now]
	}
	if tables, has := b.vars[mapping.TablesVar].(mapping.Tables); has && r.expr.ReadsTables() {
		given[mapping.TablesVar] = mapping.EncodeUsed(tables.Used)
	}
	derivation.Given = mapping.Encode(given)
	if r.decoy == nil {
		derivation.Digest = mapping.Fingerprint(given["."])
	} else if !derivation.Constant {
		derivation.Digest = mapping.Fingerprint(memberAt(r.decoy, path))
	}

	name := "transformed(" + strings.Join(slices.Sorted(maps.Keys(r.real)), ",") + ")"
	b.made = append(b.made, models.Blank{Mark: rand.Text(), Name: name, Escape: string(in), Derivation: derivation})
	return b.made[len(b.made)-1].Mark
}

// derive makes a blank's value with today's secrets.
func derive(d *models.Derivation, system *config.System, session any) (any, error) {
	given, err := mapping.DecodeJSON(d.Given)
	if err != nil {
		return nil, err
	}
	members, _ := given.(map[string]any)
	vars := mapping.Vars(members).With(sessionName, session).With(secretsName, nil)
	if own := system.Auth.Session; own != nil {
		vars[secretsName] = mapping.Object(own.Secrets)
	}
	vars[mapping.TablesVar] = mapping.Rows{}.Tables().Pinned(mapping.TextOf(vars[mapping.TablesVar]))
	scope := slices.DeleteFunc(slices.Collect(maps.Keys(vars)), func(name string) bool { return name == "." || name == mapping.Now })
	compiler := mapping.Compiler{Defs: d.Definitions, Value: func(name string) (string, error) { return secretOf(system, name) }}
	expr, err := compiler.Expr(d.Source, scope)
	if err != nil {
		return nil, err
	}
	value, why := expr.One(vars["."], vars)
	if why != nil {
		return nil, fmt.Errorf("%s fails with the present secrets", d.Source) // its own words might quote them
	}
	var path []any
	err = json.Unmarshal(d.Path, &path)
	for i, key := range path {
		if index, isIndex := key.(float64); isIndex {
			path[i] = int(index)
		}
	}
	return memberAt(value, path), err
}
