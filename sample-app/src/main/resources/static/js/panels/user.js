const COOKIE = "shop-user=";

/** The choice is a cookie, which all windows share, as they do their streams. So all of them start again. */
export function userMenu(menu, customerField) {
  const windows = new BroadcastChannel("user");
  const chosen = document.cookie.split("; ").find((cookie) => cookie.startsWith(COOKIE))?.slice(COOKIE.length);
  menu.value = chosen ?? "Staff";
  if (menu.selectedIndex > 0) {
    customerField.value = chosen;
  }
  menu.onchange = () => {
    document.cookie = `${COOKIE}${menu.value}; SameSite=Strict`;
    windows.postMessage("changed");
    location.reload();
  };
  windows.onmessage = () => location.reload();
}
