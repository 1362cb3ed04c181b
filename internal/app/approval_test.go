package app_test

import (
	"fmt"
	"testing"

	"relevo/models"
	. "relevo/test/apptest"
)

// office is an admin, a manager (user 2), someone from support (user 3), and a dead letter to edit.
type office struct {
	*Rig
	admin  *person
	erp    *System
	letter models.DeadLetter
}

func newOffice(t *testing.T) *office {
	t.Helper()
	o := &office{Rig: New(t)}
	o.erp = o.System("ERP", InTurn(Reply{Status: 422}, Reply{}))
	o.Start(toERP)
	o.admin = signedIn(o.Rig, "admin@example.com", models.Admin)
	o.Token(models.Manager)
	o.Token(models.Support)
	o.letter = o.Parks(o.Send(Order("created", 1, 1)), models.Refused)
	return o
}

func (o *office) call(token, path, body string) int {
	headers := map[string]string{"Authorization": "Bearer " + token, "Content-Type": "application/json"}
	return o.Do("POST", o.Node.Address+"/api/v1"+path, headers, []byte(body)).Status
}

func (o *office) tokenFor(user string) string {
	return o.admin.post("/users/"+user, "do", "token", "name", "x").secret()
}

func (o *office) reset(user string) *person {
	return stranger(o.Rig).post(o.admin.post("/users/"+user, "do", "reset").secret(), "password", password).is(200)
}

func (o *office) invite(email, role string) *person {
	return stranger(o.Rig).post(o.admin.post("/users", "email", email, "role", role).secret(), "password", password).is(200)
}

func (o *office) signIn(email string) *person {
	return stranger(o.Rig).post("/login", "email", email, "password", password).is(200)
}

func (p *person) ownToken() string { return p.post("/account", "do", "token", "name", "x").secret() }

func TestNobodyApprovesTheirOwnEditInAnothersName(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name   string
		tokens func(o *office) (author, approver string)
		want   int
	}{
		{"a token for the manager", func(o *office) (string, string) { return o.admin.ownToken(), o.tokenFor("2") }, 403},
		{"a token for the author", func(o *office) (string, string) { return o.tokenFor("3"), o.admin.ownToken() }, 403},
		{"a token for each", func(o *office) (string, string) { return o.tokenFor("3"), o.tokenFor("2") }, 403},
		{"a reset", func(o *office) (string, string) { return o.admin.ownToken(), o.reset("2").ownToken() }, 403},
		{"a reset, and then another password", func(o *office) (string, string) {
			o.reset("2").post("/account", "do", "password", "old", password, "password", password).is(200)
			return o.admin.ownToken(), o.signIn("manager@example.com").ownToken()
		}, 403},
		{"an invitation", func(o *office) (string, string) {
			return o.admin.ownToken(), o.invite("eva@example.com", "manager").ownToken()
		}, 403},
		{"an invited admin's token for the manager", func(o *office) (string, string) {
			return o.admin.ownToken(), o.invite("eva@example.com", "admin").post("/users/2", "do", "token", "name", "x").secret()
		}, 403},

		{"the command line's tokens", func(o *office) (string, string) { return o.Token(models.Admin), o.Token(models.Manager) }, 200},
		{"a token for the manager, and another's edit", func(o *office) (string, string) { return o.Token(models.Support), o.tokenFor("2") }, 200},
		{"two colleagues who were just invited", func(o *office) (string, string) {
			return o.invite("ana@example.com", "support").ownToken(), o.invite("eva@example.com", "manager").ownToken()
		}, 200},
		{"an invited manager who has signed in", func(o *office) (string, string) {
			o.invite("eva@example.com", "manager")
			return o.admin.ownToken(), o.signIn("eva@example.com").ownToken()
		}, 200},
		{"a reset of last month", func(o *office) (string, string) {
			o.reset("2")
			o.Exec("UPDATE users SET makers_until = makers_until - interval '30 days'")
			return o.admin.ownToken(), o.signIn("manager@example.com").ownToken()
		}, 200},
	} {
		t.Run(c.name, func(t *testing.T) {
			o := newOffice(t)
			author, approver := c.tokens(o)
			edited := o.call(author, fmt.Sprintf("/dead-letters/%d/edit", o.letter.ID), `{"reason": "x", "changes": {".order.total": 1}}`)
			Equal(t, "the edit's status", edited/100, 2)
			Equal(t, "the approval's status", o.call(approver, "/corrections/1/approve", ""), c.want)
			o.Settle()
			Equal(t, "the edit was sent", len(o.erp.Calls("")) == 2, c.want == 200)
		})
	}
}
