// What the shared library of fmt 9 or 10 would supply. Their header-only mode would compile this in every file.

#ifndef FMT_HEADER_ONLY

#include <fmt/format-inl.h>

namespace detail = fmt::detail;

template std::locale detail::locale_ref::get<std::locale>() const;
template detail::locale_ref::locale_ref(const std::locale&);
template char detail::decimal_point_impl<char>(detail::locale_ref);
template detail::thousands_sep_result<char> detail::thousands_sep_impl<char>(detail::locale_ref);
template detail::dragonbox::decimal_fp<float> detail::dragonbox::to_decimal(float) noexcept;
template detail::dragonbox::decimal_fp<double> detail::dragonbox::to_decimal(double) noexcept;
template void detail::vformat_to(detail::buffer<char>&, fmt::string_view, fmt::format_args, detail::locale_ref);

#endif
