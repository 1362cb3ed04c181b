package versions

import (
	"errors"
	"maps"
	"slices"

	"relevo/internal/config"
)

// Checked is what can be told of a draft without running it.
type Checked struct {
	Mistakes config.Mistakes // those of the draft's own text have no File
	Secrets  []SecretUse
	// Config has stand-ins for the secrets. It is nil if the text has mistakes.
	Config *config.Config
	// Live has the real ones, and is nil unless all is well. A file's draft never has it, since it could send them anywhere.
	Live *config.Config
	// Forgets is set if it could make an order twice.
	Forgets bool
}

// SecretUse is a secret that a draft names.
type SecretUse struct {
	Name      string
	Addresses []string
	Entered   bool // at some time, for some address
	Missing   bool // it has yet to be entered for these
}

// Missing lists the secrets that are still to be entered.
func (c Checked) Missing() []SecretUse {
	return slices.DeleteFunc(slices.Clone(c.Secrets), func(use SecretUse) bool { return !use.Missing })
}

// Check reads a draft as the running config was read: as a stored one, or with what its file has read.
func (d Desk) Check(running *config.Config, text string) (c Checked, err error) {
	vault, err := d.openVault()
	if err != nil {
		return c, err
	}
	origin, secret := running.Origin, vault.newest
	if running.Confined {
		vault.offer(d.By.Name, nil)
		secret = vault.tiedTo
	}
	origin.Secret = nil
	c.Config, err = origin.Read([]byte(text))

	origin.Secret = secret
	uses := origin.SecretUses(text)
	for _, name := range slices.Sorted(maps.Keys(uses)) {
		_, missing := secret(name, uses[name])
		c.Secrets = append(c.Secrets, SecretUse{name, uses[name], len(vault.named(name)) > 0, missing != nil})
	}
	if err == nil && running.Confined && len(c.Missing()) == 0 {
		c.Live, err = origin.Read([]byte(text))
	}
	c.Mistakes, _ = errors.AsType[config.Mistakes](err)
	for i, mistake := range c.Mistakes {
		if mistake.File == origin.Name {
			c.Mistakes[i].File = ""
		}
	}
	if len(running.RespelledBy(c.Config)) == 0 {
		return c, nil
	}
	c.Forgets, err = d.remembers()
	return c, err
}

// AddressesOf gives those to which the draft would send a secret.
func (c Checked) AddressesOf(name string) []string {
	for _, use := range c.Secrets {
		if use.Name == name {
			return use.Addresses
		}
	}
	return nil
}
