package setup

import (
	"slices"
	"strings"

	"relevo/internal/config"
	"relevo/internal/config/outline"
	"relevo/models"
)

// SecretField starts the name of each field of a form whose value is never sent back.
const SecretField = "secret."

// Kind is how a value is typed.
type Kind int

// The kinds of input.
const (
	Line   Kind = iota
	Code        // jq or a template
	List        // texts, with commas between
	Pairs       // a mapping, as lines of name=value
	Pick        // one of its choices
	Secret      // left empty, it stays as it is
)

// Input is one value of a form.
type Input struct {
	Key     string // the path from the form's place, with dots
	Kind    Kind
	Needed  bool
	Example string
	Choices []string

	Value    string
	IsSet    bool // in the draft
	OnlyYAML bool // the draft has it in a shape that this input can't show
	was      string
}

// Field is its name in the page's form.
func (in *Input) Field() string {
	if in.Kind == Secret {
		return SecretField + in.Key
	}
	return "." + in.Key
}

func (in *Input) path(base outline.Path) outline.Path { return base.And(strings.Split(in.Key, ".")...) }

func (in *Input) read(doc *outline.Doc, base outline.Path) {
	n := doc.At(in.path(base))
	in.IsSet = n.Kind != outline.Null
	var parts []string
	fits := !in.IsSet || n.Kind == outline.Scalar && in.Kind != Pairs || n.Kind == outline.List && in.Kind == List || n.Kind == outline.Mapping && in.Kind == Pairs
	for _, child := range n.Children {
		fits = fits && child.Kind == outline.Scalar && !strings.Contains(child.Text, in.separator())
		if in.Kind == Pairs {
			parts = append(parts, child.Key+"="+child.Text)
		} else {
			parts = append(parts, child.Text)
		}
	}
	if in.OnlyYAML = !fits || !doc.CanSet(in.path(base)); in.OnlyYAML || in.Kind == Secret {
		return
	}
	if in.was = tidy(n.Text + strings.Join(parts, in.separator())); in.IsSet {
		in.Value = in.was
	}
	if in.Kind == Pick && in.Value != "" && !slices.Contains(in.Choices, in.Value) {
		in.Choices = append(in.Choices, in.Value)
	}
}

func (in *Input) separator() string {
	if in.Kind == Pairs {
		return "\n"
	}
	return ", "
}

func (in *Input) write(w *writer) {
	switch path := in.path(w.base); {
	case in.OnlyYAML, in.IsSet && in.Value == in.was:
	case in.Value == "" && in.Needed:
		w.refuse(models.Because(InputNeeded, "key", in.Key))
	case in.Value == "":
		w.drop(path)
	case in.Kind == Secret:
		name := w.owner + "." + strings.Replace(path[len(path)-1], "value", "secret", 1)
		w.secrets[name] = in.Value
		w.put(path, config.SecretReference(name))
	case in.Kind == List:
		w.Set(path, outline.Texts(split(in.Value, ",")...))
	case in.Kind == Pairs:
		in.writePairs(w, path)
	default:
		w.put(path, in.Value)
	}
}

func (in *Input) writePairs(w *writer, path outline.Path) {
	var names []string
	for _, line := range split(in.Value, "\n") {
		name, value, isPair := strings.Cut(line, "=")
		if !isPair {
			w.refuse(models.Because(InputNotPair, "key", in.Key))
		}
		names = append(names, tidy(name))
		w.put(path.And(tidy(name)), tidy(value))
	}
	for _, old := range slices.Clone(w.At(path).Children) {
		if !slices.Contains(names, old.Key) {
			w.Remove(path.And(old.Key))
		}
	}
}

func split(text, separator string) (parts []string) {
	for part := range strings.SplitSeq(text, separator) {
		if part = tidy(part); part != "" {
			parts = append(parts, part)
		}
	}
	return parts
}

// Question is a choice between ways, each with its own inputs.
type Question struct {
	Name   string
	Ways   []Way
	Chosen string // empty if the draft has no answer
	was    Way
}

// Way is one answer to a question.
type Way struct {
	Name   string
	Keys   []string // that it owns. A draft that has the first has chosen it; one with none is chosen if no other is.
	Is     string   // what that first key says, where that is the whole answer
	Inputs []*Input
	check  func(place outline.Node) *models.Reason // of what they say together, if anything
}

func (q *Question) read(place outline.Node) {
	at := slices.IndexFunc(q.Ways, func(way Way) bool {
		if len(way.Keys) == 0 {
			return true
		}
		n := place.At(strings.Split(way.Keys[0], ".")...)
		return n.Kind != outline.Null && (way.Is == "" || strings.EqualFold(n.Text, way.Is))
	})
	if at >= 0 {
		q.was, q.Chosen = q.Ways[at], q.Ways[at].Name
	}
	for _, input := range q.was.Inputs { // what it leaves out, it leaves out on purpose
		input.Value = input.was
	}
}

func (q *Question) write(w *writer) {
	at := slices.IndexFunc(q.Ways, func(way Way) bool { return way.Name == q.Chosen })
	if at < 0 {
		return
	}
	way := q.Ways[at]
	if way.Name != q.was.Name {
		for _, key := range q.was.Keys {
			w.drop(w.base.And(strings.Split(key, ".")...))
		}
	}
	if way.Is != "" {
		w.put(w.base.And(way.Keys[0]), way.Is)
	}
	for _, input := range way.Inputs {
		input.write(w)
	}
	if way.check != nil {
		w.refuse(way.check(w.At(w.base)))
	}
}
