package embedded

import (
	"errors"
	"io/fs"
	"os"
	"os/user"
	"strconv"
	"syscall"
)

func isRoot() bool { return os.Geteuid() == 0 }

// accountFor picks who runs PostgreSQL, which refuses to run as root, and gives
// them dir. It returns nil when that is the current user.
func accountFor(dir string) (*syscall.Credential, error) {
	if !isRoot() {
		return nil, nil
	}
	var stat syscall.Stat_t
	if err := syscall.Stat(dir, &stat); err != nil {
		return nil, err
	}
	if stat.Uid != 0 {
		return &syscall.Credential{Uid: stat.Uid, Gid: stat.Gid}, nil
	}
	account, err := serviceAccount()
	if err != nil {
		return nil, err
	}
	return account, handOver(dir, account)
}

// serviceAccount leaves nobody for last, since other services share it.
func serviceAccount() (*syscall.Credential, error) {
	for _, name := range []string{"relevo", "postgres", "nobody"} {
		found, err := user.Lookup(name)
		if err != nil {
			continue
		}
		uid, uidErr := strconv.ParseUint(found.Uid, 10, 32)
		gid, gidErr := strconv.ParseUint(found.Gid, 10, 32)
		if uidErr == nil && gidErr == nil && uid != 0 {
			return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}, nil
		}
	}
	return nil, errors.New("PostgreSQL cannot run as root: create an account named relevo, or run as a normal user")
}

// handOver gives account a directory that is new, or that root restored from a
// copy. The directory itself goes last: until then only root can change it.
func handOver(dir string, account *syscall.Credential) error {
	uid, gid := int(account.Uid), int(account.Gid)
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()

	err = fs.WalkDir(root.FS(), ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || path == "." {
			return err
		}
		return root.Lchown(path, uid, gid)
	})
	if err != nil {
		return err
	}
	return os.Chown(dir, uid, gid)
}
