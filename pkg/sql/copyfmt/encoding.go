package copyfmt

import "drupe/pkg/pgerror"

func (o *Options) setEncoding(name string) *pgerror.Error {
	return pgerror.Unsupported("encoding %s", name)
}
