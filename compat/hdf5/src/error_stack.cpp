#include "error_stack.hpp"

#include <cxxabi.h>
#include <pthread.h>

#include <cerrno>
#include <new>
#include <ranges>

namespace pentad::hdf5 {
namespace {

/// A pointer, since programs make calls from exit handlers, after `thread_local` objects have been destroyed.
thread_local ErrorStack* this_threads_stack = nullptr;

/// How a cause appears to a C program.
struct Cause {
  hid_t major;
  hid_t minor;
  /// Python turns this into `FileNotFoundError` and its like.
  int system_error = 0;
};

Cause cause_of(Errc code) {
  switch (code) {
    case Errc::not_found: return {H5E_SYM, H5E_NOTFOUND, ENOENT};
    case Errc::already_exists: return {H5E_SYM, H5E_EXISTS, EEXIST};
    case Errc::permission: return {H5E_FILE, H5E_CANTOPENFILE, EACCES};
    case Errc::locked: return {H5E_FILE, H5E_CANTLOCKFILE, EAGAIN};
    case Errc::empty_file:
    case Errc::not_hdf5: return {H5E_FILE, H5E_NOTHDF5};
    case Errc::truncated: return {H5E_FILE, H5E_TRUNCATED};
    case Errc::corrupt: return {H5E_FILE, H5E_READERROR};
    case Errc::unsupported: return {H5E_ARGS, H5E_UNSUPPORTED};
    case Errc::missing_filter: return {H5E_PLINE, H5E_NOFILTER};
    case Errc::invalid_argument:
    case Errc::closed: return {H5E_ARGS, H5E_BADVALUE};
    case Errc::out_of_range: return {H5E_ARGS, H5E_BADRANGE};
    case Errc::type_mismatch: return {H5E_DATATYPE, H5E_BADTYPE};
    case Errc::value_overflow: return {H5E_DATATYPE, H5E_CANTCONVERT};
    case Errc::read_only:
    case Errc::io: break;
  }
  return {H5E_IO, H5E_WRITEERROR};
}

/// `H5Dread` from its whole signature.
std::string short_name(std::string_view signature) {
  signature = signature.substr(0, signature.find('('));
  return std::string(signature.substr(signature.find_last_of(": *") + 1));
}

std::string text_of(hid_t code) {
  const auto text = std::dynamic_pointer_cast<ErrorText>(find_id(code));
  return text ? text->text : "unknown";
}

}  // namespace

ErrorStack& thread_errors() {
  if (this_threads_stack != nullptr) return *this_threads_stack;
  static const pthread_key_t owner = [] {
    pthread_key_t key{};
    pthread_key_create(&key, [](void*) { delete std::exchange(this_threads_stack, nullptr); });
    return key;
  }();
  this_threads_stack = new ErrorStack;
  pthread_setspecific(owner, this_threads_stack);
  return *this_threads_stack;
}

void forget_errors() noexcept {
  if (this_threads_stack != nullptr) this_threads_stack->records.clear();
}

void report_exception(const Task& task, const std::source_location& where) {
  Cause cause{H5E_INTERNAL, H5E_CANTINIT};
  std::string description;
  try {
    throw;
  } catch (const Error& error) {
    cause = cause_of(error.code());
    description = error.what();
  } catch (const std::bad_alloc&) {
    cause = {H5E_RESOURCE, H5E_NOSPACE};
    description = "there is not enough memory";
  } catch (const abi::__forced_unwind&) {
    throw;  // The thread is exiting inside a callback.
  } catch (const std::exception& error) {
    description = error.what();
  } catch (...) {
    description = "a callback threw an exception";
  }
  const bool is_of_file = task.minor == &H5E_CANTOPENFILE_g && cause.system_error != 0;
  if (is_of_file) description += fmt::format(", errno = {}", cause.system_error);
  // Programs look for these words.
  if (!is_of_file && cause.minor == H5E_EXISTS) description += " (name already exists)";

  const std::string function = short_name(where.function_name());
  const std::string_view path = where.file_name();
  const std::string file(path.substr(path.rfind('/') + 1));
  ErrorStack& stack = thread_errors();
  stack.records.push_back({H5E_ERR_CLS, cause.major, cause.minor, where.line(), function, file, description});
  if (task.major != nullptr) {
    stack.records.push_back({H5E_ERR_CLS, *task.major, *task.minor, where.line(), function, file, task.failure});
  }
  if (stack.is_version_2 && stack.printer != nullptr) stack.printer(H5E_DEFAULT, stack.printer_context);
  if (!stack.is_version_2 && stack.old_printer != nullptr) stack.old_printer(stack.printer_context);
  if (is_of_file) errno = cause.system_error;
}

void ErrorStack::print(std::FILE* stream) const {
  if (records.empty()) return;
  std::string text = "HDF5-DIAG: Error detected in HDF5 (Pentad):\n";
  unsigned position = 0;
  for (const ErrorRecord& record : std::views::reverse(records)) {
    text += fmt::format("  #{:03}: {} line {} in {}(): {}\n    major: {}\n    minor: {}\n", position++, record.file,
                        record.line, record.function, record.description, text_of(record.major), text_of(record.minor));
  }
  std::fputs(text.c_str(), stream != nullptr ? stream : stderr);
}

herr_t ErrorStack::print_to(hid_t stack, void* stream) { return H5Eprint2(stack, static_cast<std::FILE*>(stream)); }
herr_t ErrorStack::print_default_to(void* stream) { return print_to(H5E_DEFAULT, stream); }

}  // namespace pentad::hdf5
