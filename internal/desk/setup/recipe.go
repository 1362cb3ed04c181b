package setup

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"relevo/examples"
	"relevo/internal/config"
	"relevo/internal/config/outline"
	"relevo/internal/desk/versions"
	"relevo/models"
)

// RecipeNeedsRoom refuses a recipe whose names could meet those of a config that has been set up.
const RecipeNeedsRoom models.Code = "recipe_needs_room"

// Recipes are those that join one business system to another.
var Recipes = []string{"tryton", "shopify-odoo", "woocommerce-business-central", "stripe-hubspot", "soap"}

var secretVariable = regexp.MustCompile(`(SECRET|TOKEN|KEY|PASSWORD)$`)

// Recipe is one, with an input for each of its variables.
type Recipe struct {
	Name   string
	Guide  string
	Inputs []*Input
	text   string
}

// OpenRecipe reads one, with what has been typed for it.
func OpenRecipe(name string, typed url.Values) (*Recipe, error) {
	if !slices.Contains(Recipes, name) {
		return nil, models.NotFound()
	}
	read, err := examples.Read(name)
	r := &Recipe{Name: name, text: read.Config}
	for _, file := range read.Files {
		if file.Name == examples.GuideName {
			r.Guide = file.Text
		}
	}
	for _, variable := range read.Variables() {
		input := &Input{Key: variable, Needed: true}
		if secretVariable.MatchString(variable) {
			input.Kind = Secret
		}
		input.Value = tidy(typed.Get(input.Field()))
		r.Inputs = append(r.Inputs, input)
	}
	return r, err
}

// RecipeObstacle says why a draft can't take a recipe.
func RecipeObstacle(doc *outline.Doc) *models.Reason {
	for _, key := range []string{"jq", "sources", "systems", "flows", "reconciliations"} {
		if doc.At(outline.Path{key}).Kind != outline.Null {
			return models.Because(RecipeNeedsRoom)
		}
	}
	return nil
}

// Add is the change that puts the recipe, filled in, after what a draft has.
func (r *Recipe) Add() versions.Edit {
	return func(text string) (string, map[string]string, error) {
		recipe, owner := outline.Parse(r.text), outline.Path{"owner"}
		recipe.Remove(owner)
		added, err := recipe.Result()
		if err != nil {
			return "", nil, err
		}
		w := &writer{Doc: outline.Parse(strings.TrimRight(text, "\n") + "\n" + added), secrets: map[string]string{}}
		w.refuse(RecipeObstacle(outline.Parse(text)))
		w.Set(owner, outline.Parse(r.text).At(owner))

		var pairs []string
		for _, input := range r.Inputs {
			value := input.Value
			if value == "" {
				w.refuse(models.Because(InputNeeded, "key", input.Key))
			}
			if input.Kind == Secret {
				w.secrets[input.Key], value = value, config.SecretReference(input.Key)
			}
			pairs = append(pairs, "${"+input.Key+"}", value)
		}
		w.fill(nil, strings.NewReplacer(pairs...))
		return w.result()
	}
}

func (w *writer) fill(path outline.Path, variables *strings.Replacer) {
	n := w.At(path)
	if n.Kind == outline.Scalar {
		w.Set(path, outline.Text(variables.Replace(n.Text)))
	}
	for _, child := range n.Children {
		w.fill(path.And(child.Key), variables)
	}
}
