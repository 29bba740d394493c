#include <algorithm>
#include <cstdarg>
#include <cstdlib>

#include "error_stack.hpp"

namespace pentad::hdf5 {
namespace {

std::shared_ptr<ErrorStack> stack_of(hid_t stack) {
  return stack == H5E_DEFAULT ? std::shared_ptr<ErrorStack>(std::shared_ptr<void>(), &thread_errors())
                              : handle_of<ErrorStack>(stack);
}

std::string or_empty(const char* text) { return text != nullptr ? text : ""; }

}  // namespace

extern "C" {

hid_t H5Eregister_class(const char* name, const char* /*library*/, const char* /*version*/) {
  return api([&] { return add_id(H5I_ERROR_CLASS, std::make_shared<ErrorText>(H5E_MAJOR, or_empty(name))); });
}

herr_t H5Eunregister_class(hid_t error_class) {
  return api([&] { close_id(error_class, H5I_ERROR_CLASS); });
}

hid_t H5Ecreate_msg(hid_t /*error_class*/, H5E_type_t level, const char* text) {
  return api([&] { return add_id(H5I_ERROR_MSG, std::make_shared<ErrorText>(level, or_empty(text))); });
}

herr_t H5Eclose_msg(hid_t message) {
  return api([&] { close_id(message, H5I_ERROR_MSG); });
}

ssize_t H5Eget_msg(hid_t message, H5E_type_t* level, char* text, size_t room) {
  return api_keeping_errors({}, [&] {
    const auto found = handle_of<ErrorText>(message);
    set_if_wanted(level, found->level);
    return copy_text(found->text, text, room);
  });
}

hid_t H5Ecreate_stack() {
  return api([&] { return add_id(H5I_ERROR_STACK, std::make_shared<ErrorStack>()); });
}

hid_t H5Eget_current_stack() {
  return api_keeping_errors({}, [&] {
    auto stack = std::make_shared<ErrorStack>();
    stack->records.swap(thread_errors().records);
    return add_id(H5I_ERROR_STACK, std::move(stack));
  });
}

herr_t H5Eset_current_stack(hid_t stack) {
  return api([&] {
    thread_errors().records = stack_of(stack)->records;
    if (stack != H5E_DEFAULT) close_id(stack, H5I_ERROR_STACK);
  });
}

herr_t H5Eclose_stack(hid_t stack) {
  return api([&] {
    if (stack != H5E_DEFAULT) close_id(stack, H5I_ERROR_STACK);
  });
}

ssize_t H5Eget_num(hid_t stack) {
  return api_keeping_errors({}, [&] { return stack_of(stack)->records.size(); });
}

herr_t H5Eclear2(hid_t stack) {
  return api_keeping_errors({}, [&] { stack_of(stack)->records.clear(); });
}

herr_t H5Eclear1() { return H5Eclear2(H5E_DEFAULT); }

herr_t H5Epush2(hid_t stack, const char* file, const char* function, unsigned line, hid_t error_class, hid_t major,
                hid_t minor, const char* format, ...) {
  char* formatted = nullptr;
  std::va_list arguments;
  va_start(arguments, format);
  if (format == nullptr || vasprintf(&formatted, format, arguments) < 0) formatted = nullptr;
  va_end(arguments);
  const std::unique_ptr<char, void (*)(void*)> text(formatted, std::free);
  return api_keeping_errors({}, [&] {
    stack_of(stack)->records.push_back(
        {error_class, major, minor, line, or_empty(function), or_empty(file), or_empty(text.get())});
  });
}

herr_t H5Epush1(const char* file, const char* function, unsigned line, H5E_major_t major, H5E_minor_t minor,
                const char* text) {
  return H5Epush2(H5E_DEFAULT, file, function, line, H5E_ERR_CLS, major, minor, "%s", text);
}

herr_t H5Epop(hid_t stack, size_t count) {
  return api_keeping_errors({}, [&] {
    const auto found = stack_of(stack);
    found->records.resize(found->records.size() - std::min(count, found->records.size()));
  });
}

herr_t H5Eprint2(hid_t stack, FILE* stream) {
  return api_keeping_errors({}, [&] { stack_of(stack)->print(stream); });
}

herr_t H5Eprint1(FILE* stream) { return H5Eprint2(H5E_DEFAULT, stream); }

herr_t H5Ewalk2(hid_t stack, H5E_direction_t direction, H5E_walk2_t visit, void* context) {
  return api_keeping_errors({}, [&] {
    const auto found = stack_of(stack);
    const std::vector<ErrorRecord>& records = found->records;
    herr_t result = 0;
    // Visitors keep the pointers to the texts, so these are the stack's own. A visitor's call may empty it.
    for (unsigned step = 0; visit != nullptr && result == 0 && step < records.size(); ++step) {
      const ErrorRecord& record = records[direction == H5E_WALK_UPWARD ? step : records.size() - 1 - step];
      const H5E_error2_t error{record.error_class,
                               record.major,
                               record.minor,
                               record.line,
                               record.function.c_str(),
                               record.file.c_str(),
                               record.description.c_str()};
      result = visit(step, &error, context);
    }
    return result;
  });
}

herr_t H5Eset_auto2(hid_t stack, H5E_auto2_t printer, void* context) {
  return api_keeping_errors({}, [&] {
    const auto found = stack_of(stack);
    found->printer = printer;
    found->printer_context = context;
    found->is_version_2 = true;
  });
}

herr_t H5Eget_auto2(hid_t stack, H5E_auto2_t* printer, void** context) {
  return api_keeping_errors({}, [&] {
    const auto found = stack_of(stack);
    set_if_wanted(printer, found->is_version_2 ? found->printer : nullptr);
    set_if_wanted(context, found->printer_context);
  });
}

herr_t H5Eset_auto1(H5E_auto1_t printer, void* context) {
  return api_keeping_errors({}, [&] {
    ErrorStack& stack = thread_errors();
    stack.old_printer = printer;
    stack.printer_context = context;
    stack.is_version_2 = false;
  });
}

herr_t H5Eget_auto1(H5E_auto1_t* printer, void** context) {
  return api_keeping_errors({}, [&] {
    set_if_wanted(printer, thread_errors().old_printer);
    set_if_wanted(context, thread_errors().printer_context);
  });
}

herr_t H5Eauto_is_v2(hid_t stack, unsigned* is_version_2) {
  return api_keeping_errors({}, [&] { set_if_wanted(is_version_2, stack_of(stack)->is_version_2); });
}

}  // extern "C"
}  // namespace pentad::hdf5
