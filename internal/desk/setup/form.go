// Package setup is the browser's forms for a config. Each reads its values from a draft's
// YAML and writes back only those that have changed, so comments and other keys stay.
package setup

import (
	"errors"
	"net/url"
	"slices"
	"strings"

	"relevo/internal/config"
	"relevo/internal/config/outline"
	"relevo/internal/desk/versions"
	"relevo/models"
)

// Why a form is not saved.
const (
	InputNeeded    models.Code = "input_needed"   // key
	InputNotPair   models.Code = "input_not_pair" // key
	NameUnfit      models.Code = "name_unfit"
	NameInUse      models.Code = "name_in_use" // name
	LookupFindsAny models.Code = "lookup_finds_any"
	OnlyAsYAML     models.Code = "only_as_yaml"
)

// Section is a kind of thing that has a form.
type Section string

// The sections. All but the first and the last are keys of the config.
const (
	General Section = "general"
	Sources Section = "sources"
	Systems Section = "systems"
	Flows   Section = "flows"
	Tables  Section = "tables"
	Steps   Section = "steps"
)

// Listed are the sections that hold things by name, in the order in which they are set up.
var Listed = []Section{Sources, Systems, Flows, Tables}

// Place is one thing in a config.
type Place struct {
	Section Section
	Flow    string // of a step
	Name    string // empty for one that is yet to be added
}

// IsNew reports whether its form adds it.
func (p Place) IsNew() bool { return p.Name == "" && p.Section != General }

// find gives where it is, or else where it would be added.
func (p Place) find(doc *outline.Doc) (path outline.Path, found bool) {
	switch p.Section {
	case General:
		return nil, true
	case Steps:
		path = outline.Path{string(Flows), p.Flow, string(Steps)}
		steps := doc.At(path).Children
		if at := slices.IndexFunc(steps, func(step *outline.Node) bool { return step.At("name").Text == p.Name }); at >= 0 && p.Name != "" {
			return path.And(outline.Item(at)), true
		}
		return path.And(outline.Item(len(steps))), false
	}
	return outline.Path{string(p.Section), p.Name}, slices.Contains(Names(doc, p.Section), p.Name)
}

// Names lists what a section holds, in the text's order.
func Names(doc *outline.Doc, section Section) (names []string) {
	for _, n := range doc.At(outline.Path{string(section)}).Children {
		names = append(names, n.Key)
	}
	return names
}

// Form is all that is asked about one place.
type Form struct {
	Place
	Path      outline.Path
	Inputs    []*Input
	Questions []*Question
	Mapper    *Mapper // of a step that can have `fields`
	NewName   string
}

// Open reads a place's form from a draft.
func Open(doc *outline.Doc, place Place) (*Form, error) {
	path, found := place.find(doc)
	if _, err := doc.Result(); err != nil {
		return nil, models.Invalid(models.Because(OnlyAsYAML))
	}
	if !found && !place.IsNew() || place.Section == Steps && !slices.Contains(Names(doc, Flows), place.Flow) {
		return nil, models.NotFound()
	}
	f := &Form{Place: place, Path: path}
	f.ask(doc)
	for _, input := range f.allInputs() {
		input.read(doc, path)
	}
	for _, question := range f.Questions {
		question.read(doc.At(path))
	}
	return f, nil
}

func (f *Form) allInputs() []*Input {
	inputs := slices.Clone(f.Inputs)
	for _, question := range f.Questions {
		for _, way := range question.Ways {
			inputs = append(inputs, way.Inputs...)
		}
	}
	return inputs
}

// Take puts what was typed in the place of what was read.
func (f *Form) Take(typed url.Values) {
	f.NewName = tidy(typed.Get("name"))
	for _, input := range f.allInputs() {
		if typed.Has(input.Field()) {
			input.Value = tidy(typed.Get(input.Field()))
		}
	}
	for _, question := range f.Questions {
		if typed.Has(question.Name) {
			question.Chosen = typed.Get(question.Name)
		}
	}
	if f.Mapper != nil {
		f.Mapper.Fields = takeFields(typed, FieldsRoot)
	}
}

func tidy(typed string) string { return strings.TrimSpace(strings.ReplaceAll(typed, "\r\n", "\n")) }

// writer changes one place of a draft. It keeps the first refusal.
type writer struct {
	*outline.Doc
	base    outline.Path
	owner   string // after which its secrets are named
	secrets map[string]string
	refused *models.Reason
}

func (w *writer) refuse(why *models.Reason) {
	if w.refused == nil {
		w.refused = why
	}
}

// put leaves a value alone if it differs only by the blanks that a form drops.
func (w *writer) put(path outline.Path, text string) {
	if old := w.At(path); old.Kind != outline.Scalar || tidy(old.Text) != text {
		w.Set(path, outline.Text(text))
	}
}

// drop removes a value, and the keys below the base that held nothing else.
func (w *writer) drop(path outline.Path) {
	for len(path) > len(w.base)+1 {
		parent := path[:len(path)-1]
		if held := w.At(parent).Children; len(held) != 1 || held[0].Key != path[len(path)-1] {
			break
		}
		path = parent
	}
	w.Remove(path)
}

func (w *writer) result() (string, map[string]string, error) {
	text, err := w.Result()
	if errors.Is(err, outline.ErrNotEditable) {
		w.refuse(models.Because(OnlyAsYAML))
	}
	if w.refused != nil {
		return "", nil, models.Invalid(w.refused)
	}
	return text, w.secrets, nil
}

// Save is the change that a place's form asks for.
func Save(place Place, typed url.Values) versions.Edit {
	return func(text string) (string, map[string]string, error) {
		w := &writer{Doc: outline.Parse(text), secrets: map[string]string{}}
		f, err := Open(w.Doc, place)
		if err != nil {
			return "", nil, err
		}
		f.Take(typed)
		if w.base, w.owner = f.Path, f.Name; f.IsNew() {
			w.add(f.Saved())
		}
		for _, input := range f.Inputs {
			input.write(w)
		}
		for _, question := range f.Questions {
			question.write(w)
		}
		if f.Mapper != nil {
			w.putFields(w.base.And("fields"), f.Mapper.Fields)
		}
		if f.IsNew() && f.Section == Steps && w.At(w.base.And("method")).Kind == outline.Null { // a POST, which mostly creates
			w.put(w.base.And("once"), onceFor(f.Saved()))
		}
		return w.result()
	}
}

// Saved is the form's place once it has been saved.
func (f *Form) Saved() Place {
	if f.IsNew() {
		return Place{f.Section, f.Flow, f.NewName}
	}
	return f.Place
}

func (w *writer) add(place Place) {
	path, taken := place.find(w.Doc)
	switch w.base, w.owner = path, place.Name; {
	case !config.IsName(place.Name):
		w.refuse(models.Because(NameUnfit))
	case taken:
		w.refuse(models.Because(NameInUse, "name", place.Name))
	case place.Section == Steps:
		w.put(path.And("name"), place.Name)
	}
}

// Remove is the change that takes a place out.
func Remove(place Place) versions.Edit {
	return func(text string) (string, map[string]string, error) {
		w := &writer{Doc: outline.Parse(text)}
		path, found := place.find(w.Doc)
		if !found || len(path) == 0 {
			return "", nil, models.NotFound()
		}
		w.base = path[:len(path)-2]
		w.drop(path)
		return w.result()
	}
}
