package io.rowcast.manual.shop;

enum Status {
    NEW,
    PAID,
    SHIPPED
}
