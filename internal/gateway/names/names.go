// Package names keeps what Relevo remembers attached to the config's names as they change.
//
// Nothing is moved when a name changes. `was` joins the old name and the new into one family,
// which every reader takes as one, so nodes with either config agree while a change rolls out.
package names

import (
	"encoding/hex"
	"maps"
	"slices"
	"strings"
	"time"

	"relevo/internal/config"
	"relevo/models"
)

// Blocked has, for each name whose writes must wait, the reason.
type Blocked map[models.NameKind]map[string]*models.Reason

// admit gives the rows as they are once a config's names of one kind are among them.
func admit(stored models.Names, kind models.NameKind, lineage config.Lineage, now time.Time) models.Names {
	var rows models.Names
	for _, row := range stored {
		if own := *row; own.Kind == kind {
			rows = append(rows, &own)
		}
	}
	named := func(name string) *models.Name {
		if rows.Find(kind, name) == nil {
			rows = append(rows, &models.Name{Kind: kind, Name: name, Root: name, LineUps: []string{}})
		}
		return rows.Find(kind, name)
	}

	lineUp := hex.EncodeToString(models.Hash(strings.Join(lineage.Live, " "))[:6])
	for _, name := range lineage.Live {
		row := named(name)
		row.Retired, row.FlowGroup = false, lineage.Groups[name]
		if !slices.Contains(row.LineUps, lineUp) {
			row.LineUps = append(slices.Clone(row.LineUps), lineUp)
		}
	}
	for _, name := range lineage.Retired {
		named(name).Retired = true
	}
	for _, name := range slices.Sorted(maps.Keys(lineage.Successors)) {
		former, successor := named(name), named(lineage.Successors[name])
		former.Successor = successor.Name
		join(rows, former, successor, now)
	}
	return rows
}

// join keeps the former name's root, under which a node that has yet to hear of the change goes on writing.
func join(rows models.Names, former, successor *models.Name, now time.Time) {
	root, joining := former.Root, successor.Root
	if root == joining {
		return
	}
	for _, row := range rows {
		if row.Root == root || row.Root == joining {
			row.Root, row.JoinedAt = root, &now
		}
	}
}

// unaccounted gives, for each live name that may be another renamed, those others: names that
// have left the config with no word, and whose family it has never been in a config with.
func unaccounted(rows models.Names, lineage config.Lineage) map[string][]*models.Name {
	accounted, lineUps := map[string]bool{}, map[string][]string{}
	for _, row := range rows {
		isLive := slices.Contains(lineage.Live, row.Name)
		accounted[row.Root] = accounted[row.Root] || isLive || row.Retired || slices.Contains(lineage.Retired, row.Name)
		lineUps[row.Root] = append(lineUps[row.Root], row.LineUps...)
	}
	suspects := map[string][]*models.Name{}
	for _, missing := range rows {
		if accounted[missing.Root] {
			continue
		}
		for _, live := range rows {
			met := slices.ContainsFunc(lineUps[live.Root], func(lineUp string) bool { return slices.Contains(lineUps[missing.Root], lineUp) })
			if !met && slices.Contains(lineage.Live, live.Name) {
				suspects[live.Name] = append(suspects[live.Name], missing)
			}
		}
	}
	return suspects
}

// blocked gives the names of one kind whose writes must wait.
func blocked(rows models.Names, kind models.NameKind, lineage config.Lineage) map[string]*models.Reason {
	reasons := map[string]*models.Reason{}
	for name, missing := range unaccounted(rows, lineage) {
		last := missing[max(slices.IndexFunc(missing, func(n *models.Name) bool { return n.Successor == "" }), 0)]
		reasons[name] = models.Because(models.NameMissing, "name", name, "missing", last.Name, "section", string(kind)+"s")
	}
	// A former name that comes back beside its successor would take that one's writes for its own.
	for _, row := range rows {
		if row.Successor == "" || !slices.Contains(lineage.Live, row.Name) {
			continue
		}
		for _, kin := range rows.Kin(kind, row.Name)[1:] {
			if slices.Contains(lineage.Live, kin) {
				reasons[row.Name] = models.Because(models.NameTaken, "name", row.Name, "successor", kin)
			}
		}
	}
	return reasons
}
