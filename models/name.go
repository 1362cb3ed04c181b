package models

import (
	"slices"
	"time"

	"gorm.io/gorm"
)

// NameKind is what a name in the config is of.
type NameKind string

// The kinds of name under which Relevo remembers things.
const (
	SourceName NameKind = "source"
	SystemName NameKind = "system"
	FlowName   NameKind = "flow"
)

// NameKinds lists every kind.
var NameKinds = []NameKind{SourceName, SystemName, FlowName}

// Name is a source, a system or a flow that some config has had.
type Name struct {
	Kind NameKind `gorm:"primaryKey"`
	Name string   `gorm:"primaryKey"`
	// Root is the first of the names that `was` has joined into one family. They share all that is remembered.
	Root      string
	Successor string     // the name whose `was` has it
	JoinedAt  *time.Time // nil while it is alone in its family
	Retired   bool       // it is gone on purpose, or it owned nothing
	// FlowGroup is a flow's `group` when it was last in a config, so that its marks still count for the others.
	FlowGroup string
	// LineUps has a digest of each set of names of its kind that it has been in. Two names
	// that share none were never in one config, so one may be the other renamed.
	LineUps []string `gorm:"serializer:json"`
}

// Names are rows of names. One that is not among them is a family by itself.
type Names []*Name

// LoadRenamed reads the names that are not alone in their family, which are few or none.
func LoadRenamed(db *gorm.DB) (names Names, err error) {
	err = db.Raw(`SELECT kind, name, root, joined_at FROM names WHERE joined_at IS NOT NULL`).Scan(&names).Error
	return names, err
}

// Find gives nil for a name that is not among them.
func (ns Names) Find(kind NameKind, name string) *Name {
	if at := slices.IndexFunc(ns, func(n *Name) bool { return n.Kind == kind && n.Name == name }); at >= 0 {
		return ns[at]
	}
	return nil
}

// Root is the first name of a name's family.
func (ns Names) Root(kind NameKind, name string) string {
	if n := ns.Find(kind, name); n != nil {
		return n.Root
	}
	return name
}

// LastGroup is the group of a flow that has left the config.
func (ns Names) LastGroup(flow string) string {
	if n := ns.Find(FlowName, flow); n != nil {
		return n.FlowGroup
	}
	return ""
}

// Same reports whether two names are of one family.
func (ns Names) Same(kind NameKind, a, b string) bool { return ns.Root(kind, a) == ns.Root(kind, b) }

// Kin is a name, and then the others of its family.
func (ns Names) Kin(kind NameKind, name string) []string {
	kin, root := []string{name}, ns.Root(kind, name)
	for _, n := range ns {
		if n.Kind == kind && n.Root == root && n.Name != name {
			kin = append(kin, n.Name)
		}
	}
	return kin
}

// KinSQL is Kin as an SQL array, for a name that is itself SQL.
func KinSQL(kind NameKind, name string) string {
	return name + ` || ARRAY(SELECT kin.name FROM names own JOIN names kin USING (kind, root) WHERE kind = '` + string(kind) + `' AND own.name = ` + name + `)`
}

// PresentSQL is the last name of a family, for a name that is itself SQL.
func PresentSQL(kind NameKind, name string) string {
	return `coalesce((SELECT kin.name FROM names own JOIN names kin USING (kind, root) WHERE kind = '` + string(kind) + `' AND own.name = ` + name + `
		ORDER BY kin.successor <> '', kin.name LIMIT 1), ` + name + `)`
}

// WhereKin narrows a query by a condition such as "source IN ?", which gets a name and the others of its family.
// They are read first, so that a name that is alone still gets its index's order.
func WhereKin(query *gorm.DB, condition string, kind NameKind, name string) *gorm.DB {
	renamed, err := LoadRenamed(query.Session(&gorm.Session{NewDB: true}))
	query = query.Where(condition, renamed.Kin(kind, name))
	_ = query.AddError(err) // whoever runs the query gets it
	return query
}
