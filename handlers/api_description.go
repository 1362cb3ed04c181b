package handlers

import (
	"embed"
	"io/fs"
	"slices"
	"sync"

	"github.com/goccy/go-yaml"
	"github.com/gofiber/fiber/v2"
)

//go:embed openapi/*.yaml
var openAPIParts embed.FS

// openAPI is the description of the API, which is written one topic to a file.
var openAPI = sync.OnceValues(func() ([]byte, error) {
	names, err := fs.Glob(openAPIParts, "openapi/*.yaml")
	if err != nil {
		return nil, err
	}
	var whole yaml.MapSlice
	for _, name := range names {
		text, _ := openAPIParts.ReadFile(name) // embedded, and just listed
		var part yaml.MapSlice
		if err := yaml.UnmarshalWithOptions(text, &part, yaml.UseOrderedMap()); err != nil {
			return nil, err
		}
		whole = merged(whole, part)
	}
	return yaml.Marshal(whole)
})

func merged(whole, part yaml.MapSlice) yaml.MapSlice {
	for _, item := range part {
		at := slices.IndexFunc(whole, func(own yaml.MapItem) bool { return own.Key == item.Key })
		if at < 0 {
			whole = append(whole, item)
			continue
		}
		own, _ := whole[at].Value.(yaml.MapSlice)
		more, _ := item.Value.(yaml.MapSlice)
		whole[at].Value = merged(own, more)
	}
	return whole
}

// OpenAPI describes the API.
func (h *Handlers) OpenAPI(c *fiber.Ctx) error {
	text, err := openAPI()
	if err != nil {
		return err
	}
	c.Set(fiber.HeaderContentType, "application/yaml")
	return c.Send(text)
}
