#include <vector>

#include "error_stack.hpp"

// clang-format off
#define MAJOR_ERRORS(X) \
  X(ARGS, "Invalid arguments") \
  X(ATTR, "Attribute") \
  X(CACHE, "Cache") \
  X(DATASET, "Dataset") \
  X(DATASPACE, "Dataspace") \
  X(DATATYPE, "Datatype") \
  X(ERROR, "Error interface") \
  X(FILE, "File") \
  X(FUNC, "Function") \
  X(HEAP, "Heap") \
  X(ID, "Identifier") \
  X(INTERNAL, "Internal") \
  X(IO, "Input and output") \
  X(LINK, "Link") \
  X(OHDR, "Object") \
  X(PLINE, "Filter pipeline") \
  X(PLIST, "Property list") \
  X(PLUGIN, "Plugin") \
  X(REFERENCE, "Reference") \
  X(RESOURCE, "Resource") \
  X(STORAGE, "Storage") \
  X(SYM, "Group") \
  X(VFL, "File driver")

#define MINOR_ERRORS(X) \
  X(ALREADYEXISTS, "Already exists") \
  X(BADFILE, "Bad file") \
  X(BADGROUP, "Bad kind of identifier") \
  X(BADID, "Bad identifier") \
  X(BADITER, "Iteration failed") \
  X(BADRANGE, "Out of range") \
  X(BADSELECT, "Bad selection") \
  X(BADSIZE, "Bad size") \
  X(BADTYPE, "Wrong type") \
  X(BADVALUE, "Bad value") \
  X(CALLBACK, "Callback failed") \
  X(CANAPPLY, "Filter does not apply") \
  X(CANTALLOC, "Cannot allocate") \
  X(CANTCLOSEFILE, "Cannot close file") \
  X(CANTCONVERT, "Cannot convert") \
  X(CANTCOPY, "Cannot copy") \
  X(CANTCREATE, "Cannot create") \
  X(CANTDECODE, "Cannot decode") \
  X(CANTDELETE, "Cannot delete") \
  X(CANTENCODE, "Cannot encode") \
  X(CANTFILTER, "Filter failed") \
  X(CANTFLUSH, "Cannot flush") \
  X(CANTFREE, "Cannot free") \
  X(CANTGET, "Cannot get") \
  X(CANTINIT, "Cannot set up") \
  X(CANTINSERT, "Cannot insert") \
  X(CANTLOCKFILE, "Cannot lock file") \
  X(CANTMOVE, "Cannot move") \
  X(CANTOPENFILE, "Cannot open file") \
  X(CANTOPENOBJ, "Cannot open object") \
  X(CANTREGISTER, "Cannot register") \
  X(CANTRENAME, "Cannot rename") \
  X(CANTSET, "Cannot set") \
  X(CLOSEERROR, "Close failed") \
  X(EXISTS, "Name is taken") \
  X(FCNTL, "File control failed") \
  X(FILEEXISTS, "File exists") \
  X(FILEOPEN, "File is open") \
  X(MOUNT, "Cannot mount") \
  X(NOENCODER, "Filter cannot encode") \
  X(NOFILTER, "Filter is missing") \
  X(NOSPACE, "Out of memory") \
  X(NOTFOUND, "Not found") \
  X(NOTHDF5, "Not an HDF5 file") \
  X(OVERFLOW, "Overflow") \
  X(READERROR, "Read failed") \
  X(SEEKERROR, "Seek failed") \
  X(SETLOCAL, "Filter cannot be set up") \
  X(SYSERRSTR, "System error") \
  X(TRUNCATED, "File is truncated") \
  X(UNINITIALIZED, "Not set up") \
  X(UNSUPPORTED, "Not supported") \
  X(WRITEERROR, "Write failed")
// clang-format on

namespace pentad::hdf5 {
namespace {

#define X(name, text) name##_index,
enum ErrorIndex : std::uint8_t { class_index, MAJOR_ERRORS(X) MINOR_ERRORS(X) };
#undef X

}  // namespace

extern "C" {
hid_t H5E_ERR_CLS_g = predefined_id(H5I_ERROR_CLASS, class_index);
#define X(name, text) hid_t H5E_##name##_g = predefined_id(H5I_ERROR_MSG, name##_index);
MAJOR_ERRORS(X)
MINOR_ERRORS(X)
#undef X
}  // extern "C"

Handle* predefined_error_text(unsigned index) {
#define MAJOR(name, text) new ErrorText(H5E_MAJOR, text),
#define MINOR(name, text) new ErrorText(H5E_MINOR, text),
  static const auto& texts =
      *new std::vector<Handle*>{new ErrorText(H5E_MAJOR, "HDF5"), MAJOR_ERRORS(MAJOR) MINOR_ERRORS(MINOR)};
#undef MINOR
#undef MAJOR
  return index < texts.size() ? texts[index] : nullptr;
}

}  // namespace pentad::hdf5
